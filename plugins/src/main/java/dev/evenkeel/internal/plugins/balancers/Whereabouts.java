package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Exposure;

/** Where a Service is: in which cloud, and whether in a cluster yet. */
final class Whereabouts {
    private Whereabouts() {}

    /** Whether webhooks and controllers have had their turn, so that a mark which they leave counts by its absence. */
    static boolean stored(Exposure service) {
        return !service.meta().uid().isEmpty()
                || !service.finalizers().isEmpty()
                || !service.ingress().items().isEmpty();
    }

    /** Charts carry annotations for every cloud, so these count only where the nodes do not speak against them. */
    static boolean mayBeOn(Exposure service, String provider) {
        return service.providers().isEmpty() || service.providers().contains(provider);
    }

    /** Whether a cloud's default balancer gets the Service: the nodes say so, or else only its annotations can. */
    static boolean fallsTo(Exposure service, String provider, String annotationPrefix) {
        return service.loadBalancerClass().isEmpty()
                && (service.providers().isEmpty()
                        ? service.annotations().keySet().stream().anyMatch(key -> key.startsWith(annotationPrefix))
                        : service.providers().contains(provider));
    }
}
