/** Faults between Evenkeel and a real API server, the checks that follow each, and the soak test. */
@NullMarked
package dev.evenkeel.internal.bench.fault;

import org.jspecify.annotations.NullMarked;
