package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Node;

/** How an AWS balancer treats zones. */
final class AwsZones {
    static final String CROSS_ZONE_ATTRIBUTE = "load_balancing.cross_zone.enabled";
    static final String CROSS_ZONE_ANNOTATION = "cross-zone-load-balancing-enabled";
    static final String BILL = " Traffic between zones may be billed.";

    private AwsZones() {}

    static String split(boolean targetsPods, boolean crossZone) {
        if (targetsPods) {
            return crossZone ? "per-pod" : "per-zone-pod";
        }
        return crossZone ? "per-node" : "per-zone";
    }

    static Balancing.Builder balancing(String name, String what, boolean targetsPods, boolean crossZone) {
        return Balancing.of(
                name, split(targetsPods, crossZone), what + " with cross-zone balancing " + (crossZone ? "on" : "off"));
    }

    static void adviseCrossZone(Balancing.Builder balancing, boolean targetsPods, String fix) {
        balancing.remedy(split(targetsPods, true), "Cross-zone balancing", fix + BILL);
    }

    /**
     * A balancer has one subnet in each zone that it sends to, even with cross-zone balancing. Which zone a subnet is in
     * only AWS knows, so no node can be left out for it.
     */
    static void checkSubnets(Exposure service, int subnets, String setting, Balancing.Builder balancing) {
        Balancing sofar = balancing.build();
        if (subnets == 0 || !(sofar.targetsPods() || service.local())) {
            return;
        }
        long zones = Exclusions.nodesLeft(sofar, service).stream()
                .map(Node::zone)
                .filter(zone -> !zone.isEmpty())
                .distinct()
                .count();
        if (subnets < zones) {
            balancing
                    .assumption("every pod is in a zone of the balancer's subnets")
                    .caveat(
                            "The balancer has "
                                    + (subnets == 1
                                            ? "one subnet, and so one zone"
                                            : subnets + " subnets, and so as many zones")
                                    + ", but the nodes are in " + zones + ". Pods in any other zone get nothing.",
                            "List a subnet of every zone in " + setting
                                    + ", or keep the pods in the balancer's zones with a node affinity.");
        }
    }

    static void checkSubnets(Exposure service, Settings settings, Balancing.Builder balancing) {
        checkSubnets(service, settings.pairs("subnets").size(), settings.key("subnets"), balancing);
    }
}
