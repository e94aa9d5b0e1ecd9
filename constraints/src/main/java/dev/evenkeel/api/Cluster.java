package dev.evenkeel.api;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A read-only view of the cluster. It counts every bound pod that has not finished, and pods about to be bound. */
public interface Cluster {

    /** An affinity term of pods in the cluster, with those pods counted by the term's topology key. */
    record CarriedTerm(AffinityTerm term, Counts carriers) {}

    /** A claim of a pod that counts on a node but is not bound to it yet. */
    record PlannedMount(String namespace, String claimName, NodeState node) {}

    /** In name order. */
    List<? extends NodeState> nodes();

    /** Live counts of the matching pods by topology domain. Call it while preparing, and keep the result. */
    Counts count(PodQuery pods, String topologyKey);

    /**
     * As {@link #count(PodQuery, String)}, where only nodes in {@code scope} supply domains and pods. Equal scopes share
     * their work, so make the scope a record.
     */
    Counts count(PodQuery pods, String topologyKey, Predicate<Node> scope);

    /** A live list of the terms, carried by any pod, that select this one. */
    List<CarriedTerm> termsSelecting(Pod pod);

    /** How many counted pods mount the claim. */
    int podsUsingClaim(String namespace, String claimName);

    /** In no particular order. */
    List<PlannedMount> plannedMounts();

    /** The names of the namespaces whose labels match. */
    Set<String> namespaces(Selector selector);

    /** An object other than a pod or a node, such as a claim. The namespace is empty for a cluster-scoped one. */
    <T extends ClusterObject> Optional<T> find(Class<T> type, String namespace, String name);

    /** Every object of a type other than pods and nodes, ordered by namespace and name. */
    <T extends ClusterObject> Collection<T> all(Class<T> type);
}
