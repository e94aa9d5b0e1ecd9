package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.AffinityTerm;
import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Counts;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Required inter-pod affinity and anti-affinity: the pod's own, and the anti-affinity of other pods towards it. */
public final class PodAffinity extends BuiltInRule {
    private static final Verdict NO_PARTNER = Verdict.refused("node(s) didn't match pod affinity rules");
    private static final Verdict REPELS = Verdict.crowded("node(s) didn't match pod anti-affinity rules");
    private static final Verdict REPELLED = Verdict.crowded("node(s) didn't satisfy existing pods anti-affinity rules");

    public PodAffinity() {
        super(Filter.POD_AFFINITY, Change.PODS_ANYWHERE);
    }

    /** There is always a check, because a pod that repels this one may arrive later. */
    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        return Optional.of(new Terms(pod, context.cluster()));
    }

    private static final class Terms implements Check {
        /** For each affinity term, the pods that match all of them. */
        private final Counts[] partners;

        private final boolean partnersItself;
        private final Counts[] rivals;
        private final Counts[] rivalsIncludingItself;
        private final List<Cluster.CarriedTerm> carried;

        Terms(Pod pod, Cluster cluster) {
            List<AffinityTerm> attracting = required(pod, false);
            PodQuery partner = attracting.stream()
                    .map(term -> term.query(cluster))
                    .reduce(new PodQuery(null, Selector.EVERYTHING, true), PodQuery::and);
            partners = attracting.stream()
                    .map(term -> cluster.count(partner, term.topologyKey()))
                    .toArray(Counts[]::new);
            partnersItself = partner.matches(pod);
            List<AffinityTerm> repelling = required(pod, true);
            rivals = count(cluster, repelling.stream());
            rivalsIncludingItself = count(
                    cluster,
                    repelling.stream().filter(term -> term.query(cluster).matches(pod)));
            carried = cluster.termsSelecting(pod);
        }

        @Override
        public Verdict admits(NodeState node) {
            if (partners.length > 0 && !hasPartner(node, 0)) {
                return NO_PARTNER;
            }
            for (Counts rival : rivals) {
                if (rival.at(node) > 0) {
                    return REPELS;
                }
            }
            for (int i = 0, size = carried.size(); i < size; i++) {
                Cluster.CarriedTerm other = carried.get(i);
                if (other.term().repels()
                        && other.term().required()
                        && other.carriers().at(node) > 0) {
                    return REPELLED;
                }
            }
            return Verdict.ALLOWED;
        }

        @Override
        public int room(NodeState node) {
            if (!admits(node).allowed()) {
                return 0;
            }
            for (Counts rival : rivalsIncludingItself) {
                if (rival.covers(node)) {
                    return 1;
                }
            }
            return UNLIMITED;
        }

        @Override
        public long breach(Collection<? extends NodeState> hosts) {
            if (partners.length == 0) {
                return 0;
            }
            int self = partnersItself ? 1 : 0;
            return hosts.stream().filter(host -> !hasPartner(host, self)).count();
        }

        /**
         * The first of a group whose pods attract each other needs no partner, or none of them could ever start.
         *
         * @param self 1 if the pod is on the node and among the counted, since it is not its own partner
         */
        private boolean hasPartner(NodeState node, int self) {
            boolean inEveryDomain = true;
            boolean first = partnersItself;
            for (Counts partner : partners) {
                if (!partner.covers(node)) {
                    return false;
                }
                inEveryDomain &= partner.at(node) > self;
                first &= partner.total() <= self;
            }
            return inEveryDomain || first;
        }

        private static List<AffinityTerm> required(Pod pod, boolean repels) {
            return pod.spec().affinityTerms().stream()
                    .filter(term -> term.required() && term.repels() == repels)
                    .toList();
        }

        private static Counts[] count(Cluster cluster, Stream<AffinityTerm> terms) {
            return terms.map(term -> cluster.count(term.query(cluster), term.topologyKey()))
                    .toArray(Counts[]::new);
        }
    }
}
