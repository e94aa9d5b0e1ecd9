/** Why one pod may or may not go to each node. */
@NullMarked
package dev.evenkeel.internal.explain;

import org.jspecify.annotations.NullMarked;
