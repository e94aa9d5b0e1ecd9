/** The load balancers that Evenkeel recognises, each from its controller's source. */
@NullMarked
package dev.evenkeel.internal.plugins.balancers;

import org.jspecify.annotations.NullMarked;
