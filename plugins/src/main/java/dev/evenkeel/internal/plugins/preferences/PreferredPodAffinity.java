package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.AffinityTerm;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Counts;
import dev.evenkeel.api.Pod;
import java.util.List;
import java.util.Optional;

/** Preferred inter-pod affinity and anti-affinity: the pod's own terms, and those of other pods that select it. */
public final class PreferredPodAffinity extends PodPreference {
    private static final int HEAVIEST_TERM = 100;

    /** kube-scheduler's {@code hardPodAffinityWeight}: the pull of a pod that requires this one nearby. */
    private static final int REQUIRED_AFFINITY_WEIGHT = 1;

    public PreferredPodAffinity() {
        super("preferred-pod-affinity", 2);
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        Cluster cluster = context.cluster();
        List<AffinityTerm> preferred = pod.spec().affinityTerms().stream()
                .filter(term -> !term.required())
                .toList();
        Own[] own = preferred.stream()
                .map(term -> new Own(push(term), cluster.count(term.query(cluster), term.topologyKey())))
                .toArray(Own[]::new);
        // Weights are relative: a lone term of weight 1 counts as much as a lone term of weight 100.
        double unit = preferred.stream().mapToInt(AffinityTerm::weight).max().orElse(HEAVIEST_TERM);
        List<Cluster.CarriedTerm> carried = cluster.termsSelecting(pod);
        return Optional.of(node -> {
            long push = 0;
            for (Own term : own) {
                push += (long) term.push() * term.pods().at(node);
            }
            for (int i = 0, size = carried.size(); i < size; i++) {
                Cluster.CarriedTerm other = carried.get(i);
                int each = push(other.term());
                push += each == 0 ? 0 : (long) each * other.carriers().at(node);
            }
            return push == 0 ? 0 : cost(saturated((double) push / unit));
        });
    }

    /** Negative for a pull. */
    private static int push(AffinityTerm term) {
        if (term.repels()) {
            return term.weight();
        }
        return term.required() ? -REQUIRED_AFFINITY_WEIGHT : -term.weight();
    }

    private record Own(int push, Counts pods) {}
}
