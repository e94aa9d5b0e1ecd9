package dev.evenkeel.api;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A Service with everything that may tell which balancer serves it.
 *
 * @param spec the Service's {@code type}, {@code externalTrafficPolicy}, {@code sessionAffinity}, {@code loadBalancerClass}, {@code
 *     loadBalancerIP}, {@code healthCheckNodePort}, {@code allocateLoadBalancerNodePorts} and {@code ports}
 * @param ingress {@code status.loadBalancer.ingress}
 * @param readinessGates those that its pods have
 * @param providers the schemes of the nodes' provider IDs, such as {@code aws}
 * @param relatedByKind of every namespace. Any kind may be missing: from the input, or for want of a right
 */
public record Exposure(
        Meta meta,
        Fields spec,
        Fields ingress,
        List<String> finalizers,
        Map<String, String> namespaceLabels,
        Set<String> readinessGates,
        List<Node> nodes,
        Set<String> providers,
        Map<String, List<RelatedObject>> relatedByKind)
        implements ClusterObject {

    /** Without the spaces around it; empty when unset. */
    public String annotation(String key) {
        return annotations().getOrDefault(key, "").strip();
    }

    public String type() {
        return spec.get("type").present() ? spec.get("type").text() : "ClusterIP";
    }

    /** Whether {@code externalTrafficPolicy} is Local. */
    public boolean local() {
        return spec.get("externalTrafficPolicy").text().equals("Local");
    }

    /** Empty when unset. */
    public String loadBalancerClass() {
        return spec.get("loadBalancerClass").text();
    }

    public List<RelatedObject> related(String kind) {
        return relatedByKind.getOrDefault(kind, List.of());
    }
}
