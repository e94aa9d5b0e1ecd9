package dev.evenkeel.api;

/** One node that has serving pods, within a Service's layout. Valid only during the call that it is passed to. */
public interface Site {
    Node node();

    /** The split's arguments from the policy. */
    Arguments arguments();

    /** At least one. */
    int podsOnNode();

    int podsInZone();

    int pods();

    int servingNodesInZone();

    int servingNodes();

    int servingZones();

    /** True for exactly one site: the first of those with the fewest pods. */
    boolean hasFewestPods();

    /** True for exactly one site: the node known to announce the address, or else the worst that could. */
    default boolean announces() {
        return hasFewestPods();
    }

    /** Callers are counted only for a split that {@linkplain TrafficSplit#followsCallers follows them}. */
    int callersOnNode();

    int callersInZone();

    /** The callers in this zone whose own node has no serving pod. */
    int strandedCallersInZone();

    /** The callers in zones that have no serving pod. */
    int callersInEmptyZones();

    /** Whether a caller with no pod nearby reaches one further away, rather than being cut off. */
    boolean fallsBack();
}
