/** What "best" means for one workload, the search for its best shape, and the scorer that steers single pods there. */
@NullMarked
package dev.evenkeel.internal.shape;

import org.jspecify.annotations.NullMarked;
