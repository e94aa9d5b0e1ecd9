package dev.evenkeel.internal.model;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.Taint;

/** The marks that autoscalers put on nodes which they mean to remove. */
public final class NodeRemoval {
    public static final String CLUSTER_AUTOSCALER = "ToBeDeletedByClusterAutoscaler";

    private static final String CANDIDATE = "DeletionCandidateOfClusterAutoscaler";

    private NodeRemoval() {}

    public static boolean isMark(Taint taint) {
        return taint.key().equals(CLUSTER_AUTOSCALER)
                || taint.key().equals(CANDIDATE)
                || taint.key().startsWith("karpenter.sh/disrupt");
    }

    /** No pod should move there, not even one that tolerates every taint. */
    public static boolean isMarked(Node node) {
        return node.meta().deleting() || node.taints().stream().anyMatch(NodeRemoval::isMark);
    }
}
