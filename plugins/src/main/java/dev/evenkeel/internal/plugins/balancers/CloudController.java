package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.List;
import java.util.function.Predicate;

/**
 * A cloud's controller that provisions every Service without a class.
 *
 * @param provider whether the scheme of a node's provider ID is this cloud's
 * @param prefixes those of its annotations
 */
record CloudController(Predicate<String> provider, List<String> prefixes) {

    /** Charts carry annotations for several clouds, so these count for nothing on another provider's nodes. */
    boolean isNamedBy(Exposure service) {
        return service.loadBalancerClass().isEmpty()
                && (service.providers().isEmpty() || runs(service))
                && prefixes.stream().anyMatch(prefix -> annotates(service, prefix));
    }

    boolean runs(Exposure service) {
        return service.providers().stream().anyMatch(provider);
    }

    static boolean annotates(Exposure service, String prefix) {
        return service.annotations().keySet().stream().anyMatch(key -> key.startsWith(prefix));
    }

    /** For a balancer that sends the PROXY header, which makes Local needless. */
    static void offerClusterPolicy(Balancing.Builder balancing) {
        balancing.remedy(
                "per-pod",
                "externalTrafficPolicy Cluster",
                "Set `externalTrafficPolicy: Cluster`. It adds a hop, and the PROXY protocol still carries the client's address.");
    }
}
