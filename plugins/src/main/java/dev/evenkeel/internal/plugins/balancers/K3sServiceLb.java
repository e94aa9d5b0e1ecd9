package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Selector;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The ServiceLB of k3s: a DaemonSet that opens the Service's ports on the nodes. Nothing balances between them.
 *
 * <p>Source: k3s-io/k3s, {@code pkg/cloudprovider/servicelb.go}.
 */
public final class K3sServiceLb extends BuiltInBalancer {
    private static final String PREFIX = "svccontroller.k3s.cattle.io/";
    private static final String ENABLE = PREFIX + "enablelb";
    private static final String POOL = PREFIX + "lbpool";

    public K3sServiceLb() {
        super("k3s-servicelb", 360);
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {

        String pool = service.labels().getOrDefault(POOL, "");
        boolean marked = !pool.isEmpty() || CloudController.annotates(service, PREFIX);
        if (!service.loadBalancerClass().isEmpty()
                || !(service.providers().isEmpty()
                        ? marked
                        : service.providers().contains("k3s"))) {
            return Optional.empty();
        }
        Balancing.Builder balancing =
                Announcement.inStatus("k3s-servicelb", "the ServiceLB of k3s").everyNode();
        // One node with the label, whatever its value, turns the selection on.
        if (service.nodes().stream().anyMatch(node -> node.labels().containsKey(ENABLE))) {
            Selector selector =
                    Selector.of(pool.isEmpty() ? Map.of(ENABLE, "true") : Map.of(ENABLE, "true", POOL, pool));
            balancing.exclusion(node -> !selector.matches(node.labels()), "do not match " + selector);
        }
        Settings settings = new Settings(service, PREFIX);
        Predicate<Node> barred =
                node -> DaemonTaints.on(node).anyMatch(taint -> !taint.key().equals("CriticalAddonsOnly"));
        if (service.nodes().stream().anyMatch(barred)) {
            if (settings.text("tolerations").isEmpty()) {
                balancing
                        .exclusion(barred, "have a taint that ServiceLB's pods do not tolerate")
                        .assumption("no pod of ServiceLB remains on a node from before its taint");
            } else {
                balancing.assumption(settings.key("tolerations") + " covers every node's taints");
            }
        }
        return Optional.of(settings.account(balancing).build());
    }
}
