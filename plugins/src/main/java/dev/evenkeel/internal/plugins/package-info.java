/** What the built-in plugins share. Like a stranger's, they are written on the public API alone. */
@NullMarked
package dev.evenkeel.internal.plugins;

import org.jspecify.annotations.NullMarked;
