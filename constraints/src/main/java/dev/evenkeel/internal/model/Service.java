package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Fields;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Selector;
import java.util.List;

/**
 * A Service.
 *
 * @param selector {@link Selector#NOTHING} for a Service without one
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

        String trafficDistribution,
        boolean publishesNotReady,
        BalancerFields balancerFields)
        implements ClusterObject {

    /** What only balancers read, as {@link dev.evenkeel.api.Exposure} describes it. */
    public record BalancerFields(Fields spec, Fields ingress, List<String> finalizers) {}

    /** {@code spec.type}. */
    public enum Type {
        CLUSTER_IP,
        NODE_PORT,
        LOAD_BALANCER,
        EXTERNAL_NAME
    }

    public Service withSelector(Selector selector) {
        return new Service(
                meta,
                selector,
                type,
                headless,
                hasExternalIps,
                externalLocal,
                internalLocal,
                trafficDistribution,
                publishesNotReady,
                balancerFields);
    }

    public boolean hasSelector() {
        return type != Type.EXTERNAL_NAME && !selector.equals(Selector.NOTHING);
    }
}
