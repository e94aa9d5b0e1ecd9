/** Typed access to JSON trees, with errors that name the field. */
@NullMarked
package dev.evenkeel.internal.json;

import org.jspecify.annotations.NullMarked;
