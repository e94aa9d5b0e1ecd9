package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Counts;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.SpreadConstraint;
import dev.evenkeel.internal.plugins.NodeSet;
import dev.evenkeel.internal.plugins.SpreadScope;
import java.util.Optional;

/** Topology spread constraints with {@code ScheduleAnyway}. A node that lacks one of their keys comes last. */
public final class PreferredSpread extends PodPreference {
    public PreferredSpread() {
        super("preferred-spread", 2);
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        Spread[] spreads = pod.spec().spreadConstraints().stream()
                .filter(constraint -> !constraint.required())
                .map(constraint -> Spread.of(context.cluster(), pod, constraint))
                .toArray(Spread[]::new);
        if (spreads.length == 0) {
            return Optional.empty();
        }
        return Optional.of(node -> {
            double ahead = 0;
            for (Spread spread : spreads) {
                if (!spread.labelled().contains(node)) {
                    return cost(1);
                }
                ahead += spread.weight()
                        * Math.max(0, spread.pods().at(node) - spread.pods().min());
            }
            return cost(saturated(ahead));
        });
    }

    private record Spread(NodeSet labelled, Counts pods, double weight) {
        /** As in kube-scheduler, a pod weighs more where there are many domains, since each holds fewer. */
        static Spread of(Cluster cluster, Pod pod, SpreadConstraint constraint) {
            Counts pods = SpreadScope.count(cluster, pod, constraint);
            return new Spread(NodeSet.withKey(cluster, constraint.topologyKey()), pods, Math.log(pods.domains() + 2.0));
        }
    }
}
