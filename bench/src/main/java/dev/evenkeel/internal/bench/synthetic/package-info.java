/** Clusters that exist only as data, for benchmarks that need no control plane. */
@NullMarked
package dev.evenkeel.internal.bench.synthetic;

import org.jspecify.annotations.NullMarked;
