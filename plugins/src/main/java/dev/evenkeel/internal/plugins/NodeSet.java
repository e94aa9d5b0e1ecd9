package dev.evenkeel.internal.plugins;

import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Counts;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.api.Selector;
import java.util.Set;
import java.util.function.Predicate;

/** Nodes picked by their labels or taints once, so that the hot path tests a bit instead of matching again. */
public final class NodeSet {
    private static final PodQuery NOBODY = new PodQuery(Set.of(), Selector.NOTHING, false);

    private final Counts members;

    private NodeSet(Counts members) {
        this.members = members;
    }

    public static NodeSet withKey(Cluster cluster, String topologyKey) {
        return new NodeSet(cluster.count(NOBODY, topologyKey));
    }

    /** Equal predicates share their work, so make it a record. */
    public static NodeSet where(Cluster cluster, Predicate<Node> predicate) {
        return new NodeSet(cluster.count(NOBODY, Node.BY_ZONE, predicate));
    }

    public boolean isEmpty() {
        return members.domains() == 0;
    }

    public boolean contains(NodeState node) {
        return members.covers(node);
    }
}
