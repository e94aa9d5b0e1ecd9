/** How good plans are and how planning scales, judged by code that the product does not use. */
@NullMarked
package dev.evenkeel.internal.bench.solver;

import org.jspecify.annotations.NullMarked;
