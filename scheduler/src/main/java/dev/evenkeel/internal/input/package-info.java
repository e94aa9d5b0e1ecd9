/** Reads dumps and manifests from files, and creates the pods that their controllers would. */
@NullMarked
package dev.evenkeel.internal.input;

import org.jspecify.annotations.NullMarked;
