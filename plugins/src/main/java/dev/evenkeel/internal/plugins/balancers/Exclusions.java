package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Node;
import java.util.List;
import java.util.Map;

/** The nodes that a controller leaves out, by their labels. */
final class Exclusions {
    static final String EXCLUDE = "node.kubernetes.io/exclude-from-external-load-balancers";
    static final String ALPHA_EXCLUDE = "alpha.service-controller.kubernetes.io/exclude-balancer";
    static final String MASTER = "node-role.kubernetes.io/master";

    private Exclusions() {}

    static void add(Balancing.Builder balancing, String... labels) {
        for (String label : labels) {
            balancing.exclusion(node -> node.labels().containsKey(label), "have the label " + label);
        }
    }

    static void add(Balancing.Builder balancing, Map.Entry<String, String> label) {
        balancing.exclusion(
                node -> label.getValue().equals(node.labels().get(label.getKey())),
                "have the label " + label.getKey() + "=" + label.getValue());
    }

    /** The nodes that no exclusion leaves out. */
    static List<Node> nodesLeft(Balancing balancing, Exposure service) {
        return service.nodes().stream()
                .filter(node -> balancing.exclusions().stream()
                        .noneMatch(exclusion -> exclusion.test().test(node)))
                .toList();
    }
}
