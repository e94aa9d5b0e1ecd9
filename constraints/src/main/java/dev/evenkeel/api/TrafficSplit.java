package dev.evenkeel.api;

/** How a balancer divides a Service's new connections among its pods. Evenkeel derives the target shapes from it. */
public interface TrafficSplit extends Plugin {

    /** What one pod of the site's node receives, relative to other pods; Evenkeel scales the weights to sum to one. */
    double weight(Site site);

    /** True if traffic stays near its callers. Pods then follow the callers, and the zone limit does not apply. */
    default boolean followsCallers() {
        return false;
    }

    /** False if no placement can improve the peak, which then does not count in the ranking. */
    default boolean placementMatters() {
        return true;
    }

    /** True if every pod gets the same share wherever it is, so that there is nothing to balance. */
    default boolean alwaysEven() {
        return false;
    }

    /** True if the balancer sends to pod addresses, so that every move needs a drain. */
    default boolean targetsPods() {
        return false;
    }
}
