/** The built-in scores, which choose among nodes that are equally good for traffic and availability. */
@NullMarked
package dev.evenkeel.internal.plugins.preferences;

import org.jspecify.annotations.NullMarked;
