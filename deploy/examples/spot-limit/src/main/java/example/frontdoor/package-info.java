/** An example of a balancer from outside Evenkeel. */
@NullMarked
package example.frontdoor;

import org.jspecify.annotations.NullMarked;
