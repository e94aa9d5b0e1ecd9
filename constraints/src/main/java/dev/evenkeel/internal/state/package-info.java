/** The mutable cluster: nodes, pods and the counts that follow them in constant time. One thread owns each state. */
@NullMarked
package dev.evenkeel.internal.state;

import org.jspecify.annotations.NullMarked;
