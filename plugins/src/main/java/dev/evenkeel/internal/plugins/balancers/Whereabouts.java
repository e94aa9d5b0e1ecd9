package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.RelatedObject;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where a Service is: in which cloud, beside which objects, and whether in a cluster yet. */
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
                        ? CloudController.annotates(service, annotationPrefix)
                        : service.providers().contains(provider));
    }

    /** The objects of a kind in the Service's namespace, in name order. */
    static Stream<RelatedObject> beside(Exposure service, String kind) {
        return service.related(kind).stream()
                .filter(object -> object.namespace().equals(service.namespace()))
                .sorted(Comparator.comparing(RelatedObject::name));
    }
}
