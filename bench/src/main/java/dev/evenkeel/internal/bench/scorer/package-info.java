/** The cost of one scheduling decision. */
@NullMarked
package dev.evenkeel.internal.bench.scorer;

import org.jspecify.annotations.NullMarked;
