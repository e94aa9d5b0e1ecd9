package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Context;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeTerm;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.plugins.NodeSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A node costs the weights of the preferred terms that it misses, as a fraction of them all. */
public final class PreferredNodeAffinity extends PodPreference {
    public PreferredNodeAffinity() {
        super("preferred-node-affinity", 2);
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        List<NodeTerm.Weighted> terms = pod.spec().preferredNodeTerms();
        double total = terms.stream().mapToInt(NodeTerm.Weighted::weight).sum();
        if (total == 0) {
            return Optional.empty();
        }
        Wish[] wishes = terms.stream()
                .map(term -> new Wish(
                        NodeSet.where(context.cluster(), new Matching(term.term())), cost(term.weight() / total)))
                .toArray(Wish[]::new);
        return Optional.of(node -> {
            long missed = 0;
            for (Wish wish : wishes) {
                missed += wish.nodes().contains(node) ? 0 : wish.cost();
            }
            return missed;
        });
    }

    private record Wish(NodeSet nodes, long cost) {}

    private record Matching(NodeTerm term) implements Predicate<Node> {
        @Override
        public boolean test(Node node) {
            return term.matches(node);
        }
    }
}
