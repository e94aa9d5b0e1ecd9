/** How fast a backlog of pods is bound, and at what cost. */
@NullMarked
package dev.evenkeel.internal.bench.speed;

import org.jspecify.annotations.NullMarked;
