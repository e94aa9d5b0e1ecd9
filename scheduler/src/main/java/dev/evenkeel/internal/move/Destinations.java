package dev.evenkeel.internal.move;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Resources;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.Optional;
import java.util.Set;

/** Judges the node that a move goes to. */
public final class Destinations {
    /** Autoscalers' marks on nodes that they mean to remove. A pod that tolerates every taint must heed these too. */
    private static final Set<String> DOOMED = Set.of(
            "ToBeDeletedByClusterAutoscaler",
            "DeletionCandidateOfClusterAutoscaler",
            "karpenter.sh/disrupted",
            "karpenter.sh/disruption");

    private Destinations() {}

    public static boolean isDoomed(Node node) {
        return node.meta().deleting() || node.taints().stream().anyMatch(taint -> DOOMED.contains(taint.key()));
    }

    /** Why pods like this one should not move there, whatever room the node has. */
    public static Optional<String> objection(Engine engine, Pod pod, String nodeName) {
        NodeSlot node = engine.state().node(nodeName).orElse(null);
        if (node == null) {
            return Optional.of("node " + nodeName + " is gone");
        }
        if (isDoomed(node.node())) {
            return Optional.of("node " + nodeName + " is marked for removal");
        }
        return engine.checks(pod).allows(node)
                ? Optional.empty()
                : Optional.of("node " + nodeName + " no longer accepts the pod");
    }

    /** The node as the planner should see it: closed to every pod if it is about to go. */
    public static Node forPlanning(Node node) {
        return isDoomed(node) ? new Node(node.meta(), Resources.NONE, node.taints(), true, node.providerId()) : node;
    }
}
