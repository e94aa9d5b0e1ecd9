/** Reads and validates PlacementPolicy objects. */
@NullMarked
package dev.evenkeel.internal.policy;

import org.jspecify.annotations.NullMarked;
