/** The command line of the demo and the benchmarks. */
@NullMarked
package dev.evenkeel.internal.bench;

import org.jspecify.annotations.NullMarked;
