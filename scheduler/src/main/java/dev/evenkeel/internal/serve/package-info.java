/** The scheduler of {@code serve}: its queue, bindings and preemption. */
@NullMarked
package dev.evenkeel.internal.serve;

import org.jspecify.annotations.NullMarked;
