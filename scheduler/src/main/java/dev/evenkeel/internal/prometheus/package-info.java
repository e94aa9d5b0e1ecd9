/** Asks Prometheus for per-pod rates, and reads its answers. */
@NullMarked
package dev.evenkeel.internal.prometheus;

import org.jspecify.annotations.NullMarked;
