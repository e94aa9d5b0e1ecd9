package dev.evenkeel.api;

import java.util.Collection;
import java.util.List;

/** A {@link Rule} readied for one pod template. It answers for the layout as it is at the time of each call. */
@FunctionalInterface
public interface Check {
    int UNLIMITED = Integer.MAX_VALUE;

    /** Whether one more such pod may arrive on the node. */
    Verdict admits(NodeState node);

    /**
     * An upper bound on how many more such pods could arrive on the node, however their siblings are spread over other
     * nodes. It guides the search for a target shape; each arrival is still put to {@link #admits}.
     */
    default int room(NodeState node) {
        return admits(node).allowed() ? UNLIMITED : 0;
    }

    /**
     * By how much the pods of this template, which run on {@code hosts}, break the rule by staying; 0 if they do not.
     * No move may raise it. Only a rule that a pod's departure can break needs to answer.
     */
    default long breach(Collection<? extends NodeState> hosts) {
        return 0;
    }

    /** What must be written before the pod is bound to the node. */
    default List<Action> beforeBinding(NodeState node) {
        return List.of();
    }

    /** Whether the actions have had their effect. The binding waits, with the pod's room held, until they have. */
    default boolean readyToBind(NodeState node) {
        return true;
    }
}
