package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;

/** A Service that names no balancer gets that of its nodes' cloud, unless one in the cluster has taken it. */
public final class ProviderDefault implements Balancer {
    @Override
    public String name() {
        return "provider-default";
    }

    @Override
    public int order() {
        return 350;
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        if (!service.loadBalancerClass().isEmpty()) {
            return Optional.empty();
        }
        if (Hetzner.CONTROLLER.runs(service)) {
            return Optional.of(Hetzner.describe(service));
        }
        if (Oci.CONTROLLER.runs(service)) {
            return Optional.of(Oci.describe(service));
        }
        return DigitalOcean.CONTROLLER.runs(service) ? Optional.of(DigitalOcean.describe(service)) : Optional.empty();
    }
}
