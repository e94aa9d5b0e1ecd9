/** What the offline commands found, as plain data that outlives the cluster state. */
@NullMarked
package dev.evenkeel.internal.result;

import org.jspecify.annotations.NullMarked;
