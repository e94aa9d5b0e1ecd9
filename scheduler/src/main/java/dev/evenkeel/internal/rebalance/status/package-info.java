/** Writes policies' status and the per-Service gauges. */
@NullMarked
package dev.evenkeel.internal.rebalance.status;

import org.jspecify.annotations.NullMarked;
