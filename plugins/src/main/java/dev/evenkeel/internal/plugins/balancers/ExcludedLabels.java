package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import java.util.Map;

/** Labels for which a controller leaves a node out, whatever their value. */
final class ExcludedLabels {
    static final String EXCLUDE = "node.kubernetes.io/exclude-from-external-load-balancers";
    static final String ALPHA_EXCLUDE = "alpha.service-controller.kubernetes.io/exclude-balancer";
    static final String MASTER = "node-role.kubernetes.io/master";

    private ExcludedLabels() {}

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
}
