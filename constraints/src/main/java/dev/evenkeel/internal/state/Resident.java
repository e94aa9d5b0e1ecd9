package dev.evenkeel.internal.state;

import dev.evenkeel.api.Pod;
import org.jspecify.annotations.Nullable;

/** A pod in a {@link ClusterState}. The handle survives updates of the pod, and the pod can be put on any node. */
public final class Resident {
    Pod pod;
    Cohort cohort;

    @Nullable
    NodeSlot node;

    int indexOnNode;
    int indexInCohort;

    Resident(Pod pod, Cohort cohort) {
        this.pod = pod;
        this.cohort = cohort;
    }

    /** The pod as it was last reported, whatever has been assumed or simulated since. */
    public Pod pod() {
        return pod;
    }

    /** Where the pod counts now; null if nowhere. */
    public @Nullable NodeSlot node() {
        return node;
    }

    public boolean isOnLeavingNode() {
        return node != null && node.leaving;
    }

    /** Empty if it counts nowhere. */
    public String nodeName() {
        return node == null ? "" : node.name();
    }

    @Override
    public String toString() {
        return pod.meta().key();
    }
}
