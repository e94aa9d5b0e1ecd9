package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Counts;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.SpreadConstraint;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import dev.evenkeel.internal.plugins.NodeSet;
import dev.evenkeel.internal.plugins.SpreadScope;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Topology spread constraints with {@code DoNotSchedule}. */
public final class TopologySpread extends BuiltInRule {
    private static final String REASON = "node(s) didn't match pod topology spread constraints";
    private static final Verdict SKEWED = Verdict.crowded(REASON);
    private static final Verdict UNLABELLED = Verdict.refused(REASON + " (missing required label)");

    public TopologySpread() {
        super(Filter.TOPOLOGY_SPREAD, Change.PODS_ANYWHERE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        List<Limit> limits = pod.spec().spreadConstraints().stream()
                .filter(SpreadConstraint::required)
                .map(constraint -> Limit.of(context.cluster(), pod, constraint))
                .toList();
        return limits.isEmpty() ? Optional.empty() : Optional.of(new Limits(limits));
    }

    private record Limit(NodeSet labelled, Skew skew) {
        static Limit of(Cluster cluster, Pod pod, SpreadConstraint constraint) {
            int self = constraint.selector().matches(pod.labels()) ? 1 : 0;
            Counts pods = SpreadScope.count(cluster, pod, constraint);
            return new Limit(
                    NodeSet.withKey(cluster, constraint.topologyKey()),
                    new Skew(pods, self, constraint.maxSkew(), constraint.minDomains(), SKEWED));
        }
    }

    private static final class Limits implements Check {
        private final Limit[] limits;

        Limits(List<Limit> limits) {
            this.limits = limits.toArray(Limit[]::new);
        }

        @Override
        public Verdict admits(NodeState node) {
            for (Limit limit : limits) {
                if (!limit.labelled().contains(node)) {
                    return UNLABELLED;
                }
                if (!limit.skew().admits(node).allowed()) {
                    return SKEWED;
                }
            }
            return Verdict.ALLOWED;
        }

        /** Today's skew is no bound: arrivals in other domains lift it. */
        @Override
        public int room(NodeState node) {
            for (Limit limit : limits) {
                if (!limit.labelled().contains(node)) {
                    return 0;
                }
            }
            return UNLIMITED;
        }

        @Override
        public long breach(Collection<? extends NodeState> hosts) {
            long breach = 0;
            for (Limit limit : limits) {
                breach += limit.skew().breach(hosts);
            }
            return breach;
        }
    }
}
