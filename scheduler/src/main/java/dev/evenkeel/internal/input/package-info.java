/** Reads dumps and manifests from files. */
@NullMarked
package dev.evenkeel.internal.input;

import org.jspecify.annotations.NullMarked;
