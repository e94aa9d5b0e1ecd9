package dev.evenkeel.internal.model;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.Taint;
import java.util.Set;

/** The marks that autoscalers put on nodes which they mean to remove. */
public final class NodeRemoval {
    private static final String UNDER_WAY = "ToBeDeletedByClusterAutoscaler";
    private static final Set<String> MARKS = Set.of(
            UNDER_WAY, "DeletionCandidateOfClusterAutoscaler", "karpenter.sh/disrupted", "karpenter.sh/disruption");

    private NodeRemoval() {}

    public static boolean isMark(Taint taint) {
        return MARKS.contains(taint.key());
    }

    /** No pod should move there, not even one that tolerates every taint. */
    public static boolean isMarked(Node node) {
        return node.meta().deleting() || node.taints().stream().anyMatch(NodeRemoval::isMark);
    }

    /** Kubernetes takes such a node out of load balancers. It heeds none of the other marks. */
    public static boolean leavesBalancers(Node node) {
        return node.meta().deleting() || node.taints().stream().map(Taint::key).anyMatch(UNDER_WAY::equals);
    }
}
