package dev.evenkeel.api;

import java.util.HashSet;
import java.util.Set;

/**
 * An inter-pod affinity or anti-affinity term. {@code matchLabelKeys} are already folded into the selector, and a term
 * that names no namespace lists its carrier's.
 *
 * @param repels true for anti-affinity
 * @param weight from 1 to 100 for a preferred term, 0 for a required one
 */
public record AffinityTerm(
        boolean repels,
        int weight,
        Selector selector,
        Set<String> namespaces,
        Selector namespaceSelector,
        String topologyKey) {

    public AffinityTerm {
        namespaces = Set.copyOf(namespaces);
    }

    public boolean required() {
        return weight == 0;
    }

    /** The pods that this term speaks of. Terminating pods count, as they do for kube-scheduler. */
    public PodQuery query(Cluster cluster) {
        if (namespaceSelector.equals(Selector.EVERYTHING)) {
            return new PodQuery(null, selector, true);
        }
        Set<String> all = new HashSet<>(namespaces);
        if (!namespaceSelector.equals(Selector.NOTHING)) {
            all.addAll(cluster.namespaces(namespaceSelector));
        }
        return new PodQuery(all, selector, true);
    }
}
