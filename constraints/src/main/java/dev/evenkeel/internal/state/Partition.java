package dev.evenkeel.internal.state;

import dev.evenkeel.api.Node;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The nodes grouped into the domains of one topology key. Counters over the same key and scope share one. */
final class Partition {
    static final int NO_DOMAIN = -1;

    private final int[] domainOf;
    private final BitSet inScope = new BitSet();
    private final int[] nodesIn;

    Partition(List<NodeSlot> nodes, String topologyKey, Predicate<Node> scope) {
        Map<String, Integer> domains = new HashMap<>();
        for (NodeSlot slot : nodes) {
            String domain = slot.node.domain(topologyKey);
            if (domain != null && scope.test(slot.node)) {
                domains.putIfAbsent(domain, domains.size());
                inScope.set(slot.index);
            }
        }
        domainOf = new int[nodes.size()];
        nodesIn = new int[domains.size()];
        for (NodeSlot slot : nodes) {
            int domain = domains.getOrDefault(slot.node.domain(topologyKey), NO_DOMAIN);
            domainOf[slot.index] = domain;
            if (domain != NO_DOMAIN) {
                nodesIn[domain]++;
            }
        }
    }

    int domains() {
        return nodesIn.length;
    }

    int domainOf(NodeSlot node) {
        return node.index < 0 ? NO_DOMAIN : domainOf[node.index];
    }

    boolean covers(NodeSlot node) {
        return node.index >= 0 && inScope.get(node.index);
    }

    boolean isolates(NodeSlot node) {
        int domain = domainOf(node);
        return domain != NO_DOMAIN && nodesIn[domain] == 1;
    }
}
