package dev.evenkeel.internal.traffic;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.TrafficSplit;
import dev.evenkeel.internal.model.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lays a policy's and an annotation's overrides over the inferred paths of a Service. */
final class Paths {
    private final Service service;
    private final Optional<PlacementPolicy> policy;
    private final PlacementPolicy.Traffic settings;
    private final Map<String, TrafficSplit> splits;

    Paths(Service service, Optional<PlacementPolicy> policy, Map<String, TrafficSplit> splits) {
        this.service = service;
        this.policy = policy;
        this.settings = policy.map(PlacementPolicy::traffic).orElse(PlacementPolicy.Traffic.INFERRED);
        this.splits = splits;
    }

    ServiceTraffic resolve(Inference inference) {
        Inference.Guess external = inference.external().orElse(null);
        Inference.Guess internal = inference.internal();

        String named = settings.split() != null
                ? settings.split()
                : service.annotations().get(Splits.ANNOTATION);
        TrafficSplit override = named == null ? null : splits.get(named.strip());
        if (override != null) {
            String reason = settings.split() != null
                    ? "policy " + policy.orElseThrow().name() + " says so"
                    : "the annotation " + Splits.ANNOTATION + " says so";
            // An override describes the outside balancer, unless there is none or it fits the inside path better.
            if (external != null
                    && !(override.followsCallers() && !internal.split().equals(Splits.PER_POD))) {
                external = overridden(external, override, reason);
            } else {
                internal = overridden(internal, override, reason);
            }
        }

        List<TrafficPath> paths = new ArrayList<>();
        if (external != null) {
            paths.add(path(external, true, true));
        }
        if (external == null || !internal.split().equals(Splits.PER_POD)) {
            paths.add(path(internal, false, external == null));
        }
        return new ServiceTraffic(
                service, List.copyOf(paths), policy, Optional.ofNullable(override == null ? named : null));
    }

    private static Inference.Guess overridden(Inference.Guess guess, TrafficSplit split, String reason) {
        // Whoever calls a split uneven knows of a balancer that the Service does not show.
        boolean hiddenBalancer =
                guess.balancer() == Balancer.KUBE_PROXY && !split.followsCallers() && !split.alwaysEven();
        return new Inference.Guess(split.name(), reason, hiddenBalancer ? Balancer.UNKNOWN : guess.balancer());
    }

    private TrafficPath path(Inference.Guess guess, boolean external, boolean takesTimings) {
        TrafficSplit split = requireNonNull(splits.get(guess.split()), guess.split());
        boolean checkedPort = guess.balancer() == Balancer.NODE_PORT && settings.healthChecked();
        Balancer balancer = checkedPort ? Balancer.UNKNOWN : guess.balancer();
        boolean cutsOff = external
                ? balancer == Balancer.NODE_PORT && !split.targetsPods() && !split.alwaysEven()
                : service.internalLocal() && !service.headless();
        // Where every pod gets the same, a fall time can only be that of a balancer which addresses pods.
        boolean hiddenPodTargets =
                balancer == Balancer.KUBE_PROXY && split.alwaysEven() && settings.fallSeconds() != null;
        return new TrafficPath(
                external,
                split,
                guess.reason(),
                balancer,
                cutsOff,
                balancer.targetsPods || split.targetsPods() || hiddenPodTargets,
                takesTimings && settings.riseSeconds() != null ? settings.riseSeconds() : balancer.riseSeconds,
                takesTimings && settings.fallSeconds() != null ? settings.fallSeconds() : balancer.fallSeconds);
    }
}
