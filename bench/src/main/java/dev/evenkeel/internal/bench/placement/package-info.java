/** How even the same Deployments are under kube-scheduler and under Evenkeel. */
@NullMarked
package dev.evenkeel.internal.bench.placement;

import org.jspecify.annotations.NullMarked;
