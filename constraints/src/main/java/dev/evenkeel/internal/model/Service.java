package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Selector;

/**
 * A Service.
 *
 * @param selector {@link Selector#NOTHING} for a Service without one
 * @param loadBalancerClass empty when unset
 * @param trafficDistribution empty when unset
 */
public record Service(
        Meta meta,
        Selector selector,
        Type type,
        boolean headless,
        boolean hasExternalIps,
        boolean externalLocal,
        boolean internalLocal,
        String loadBalancerClass,
        String trafficDistribution,
        boolean publishesNotReady)
        implements ClusterObject {

    /** {@code spec.type}. */
    public enum Type {
        CLUSTER_IP,
        NODE_PORT,
        LOAD_BALANCER,
        EXTERNAL_NAME
    }

    public boolean hasSelector() {
        return type != Type.EXTERNAL_NAME && !selector.equals(Selector.NOTHING);
    }
}
