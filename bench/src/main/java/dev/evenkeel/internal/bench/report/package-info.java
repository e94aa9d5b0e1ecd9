/** The tables that benchmarks print. */
@NullMarked
package dev.evenkeel.internal.bench.report;

import org.jspecify.annotations.NullMarked;
