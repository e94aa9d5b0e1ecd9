/** The objects that the engine reads and plugins do not. */
@NullMarked
package dev.evenkeel.internal.model;

import org.jspecify.annotations.NullMarked;
