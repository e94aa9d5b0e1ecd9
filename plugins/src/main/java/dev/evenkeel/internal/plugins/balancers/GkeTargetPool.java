package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;

/**
 * The external balancer that Google's cloud provider makes for a Service which nothing else takes. After
 * kubernetes/cloud-provider-gcp, {@code providers/gce/gce_loadbalancer_external.go}, {@code gce_util.go} and {@code
 * gce.go}.
 */
public final class GkeTargetPool extends BuiltInBalancer {
    public GkeTargetPool() {
        super("gke-target-pool", 310);
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        GkeMarks marks = new GkeMarks(service);
        if (!marks.targetPool()) {
            return Optional.empty();
        }
        Balancing.Builder balancing = Balancing.of(name(), "per-node", "a Google target pool");
        if (!marks.legacy() && !Whereabouts.stored(service)) {
            balancing.assumption("the cluster makes a target pool by default, not a backend service");
        }
        // The controller refuses to turn a target pool into a backend service.
        return Optional.of(marks.ofCloudProvider(
                balancing,
                "On GKE 1.31 or newer, recreate the Service"
                        + (service.loadBalancerClass().isEmpty() ? "" : " without its loadBalancerClass and")
                        + " with the annotations `" + GkeMarks.RBS + ": enabled` and `" + GkeMarks.WEIGHTED
                        + "`. Reserve its address first."));
    }
}
