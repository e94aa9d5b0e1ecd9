/** Real connections through HAProxy and kube-proxy, in network namespaces. */
@NullMarked
package dev.evenkeel.internal.bench.traffic;

import org.jspecify.annotations.NullMarked;
