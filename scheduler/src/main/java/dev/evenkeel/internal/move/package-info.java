/** What may move, the moves in progress, and the next step of each. */
@NullMarked
package dev.evenkeel.internal.move;

import org.jspecify.annotations.NullMarked;
