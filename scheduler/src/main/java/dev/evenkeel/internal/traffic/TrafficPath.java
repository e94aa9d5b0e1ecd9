package dev.evenkeel.internal.traffic;

import dev.evenkeel.api.TrafficSplit;

/**
 * One way by which connections reach a Service's pods.
 *
 * @param reason why this split is assumed, as a phrase for reports
 * @param cutsOff whether a caller's connections are dropped when its node has no pod
 * @param riseSeconds from a pod's turning Ready until the balancer sends to it
 * @param fallSeconds from a pod's deletion until the balancer stops
 */
public record TrafficPath(
        boolean external,
        TrafficSplit split,
        String reason,
        Balancer balancer,
        boolean cutsOff,
        boolean targetsPods,
        int riseSeconds,
        int fallSeconds) {

    /** Whether placement has any effect on the pods' shares. */
    public boolean dependsOnPlacement() {
        return !split.alwaysEven();
    }
}
