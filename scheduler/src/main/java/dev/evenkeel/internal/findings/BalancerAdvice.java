package dev.evenkeel.internal.findings;

import dev.evenkeel.internal.result.Finding;
import dev.evenkeel.internal.result.Finding.Code;
import dev.evenkeel.internal.result.ServiceLayout;
import dev.evenkeel.internal.result.Words;
import dev.evenkeel.internal.traffic.Balancer;
import java.util.Optional;

/** A setting of the balancer that evens a Service with its pods where they are. */
final class BalancerAdvice {
    private static final String AWS = "service.beta.kubernetes.io/aws-load-balancer-";
    private static final String CROSS_ZONE_BILL = " Traffic between zones may be billed.";

    private BalancerAdvice() {}

    static Optional<Finding> of(TrafficSnapshot snapshot) {
        ServiceLayout layout = snapshot.layout();
        if (!layout.uneven() || !snapshot.load().excludedNodes().isEmpty()) {
            return Optional.empty();
        }
        Balancer balancer = snapshot.load().path().balancer();
        String split = snapshot.split();
        if (split.equals("single-node")) {
            return Optional.of(Code.BALANCER_SETTING.warning(
                    snapshot.object(),
                    "One node receives every connection, so the pods on the others stand by and no move can help.",
                    "Announce the address over BGP with ECMP rather than on layer 2; or set `externalTrafficPolicy:"
                            + " Cluster`, which spreads connections over all pods but hides the client's address."));
        }
        double acrossZones = split.equals("per-zone-pod") ? 1 : perNodePeak(layout);
        if (split.startsWith("per-zone") && acrossZones < layout.peakOrZero() - 0.005) {
            return advice(snapshot, "Cross-zone balancing", acrossZones, crossZone(balancer) + CROSS_ZONE_BILL);
        }
        return switch (balancer) {
            case AWS_NLB, AWS_CLB ->
                advice(
                        snapshot,
                        "An NLB with ip targets and cross-zone balancing",
                        1,
                        "With the AWS Load Balancer Controller, annotate the Service `" + AWS + "nlb-target-type: ip`"
                                + " and turn cross-zone balancing on. Check that client addresses are still preserved."
                                + CROSS_ZONE_BILL);
            case GCP_PASSTHROUGH, GCP_TARGET_POOL ->
                advice(
                        snapshot,
                        "Weighted load balancing",
                        1,
                        "On GKE 1.31 or newer, annotate the Service `networking.gke.io/weighted-load-balancing:"
                                + " pods-per-node`. It needs a balancer that is based on a backend service, not a target pool.");
            default -> Optional.empty();
        };
    }

    private static String crossZone(Balancer balancer) {
        return switch (balancer) {
            case AWS_CLB -> "Annotate the Service `" + AWS + "cross-zone-load-balancing-enabled: \"true\"`.";
            case AWS_NLB, AWS_IP_TARGETS ->
                "Annotate the Service `" + AWS + "attributes: load_balancing.cross_zone.enabled=true`, or without the"
                        + " AWS Load Balancer Controller `" + AWS + "cross-zone-load-balancing-enabled: \"true\"`.";
            default -> "Turn on cross-zone balancing, and change the split that is named for this Service to match.";
        };
    }

    private static double perNodePeak(ServiceLayout layout) {
        int fewest = layout.nodes().stream()
                .mapToInt(node -> node.pods().size())
                .min()
                .orElseThrow();
        return (double) layout.pods() / (layout.nodes().size() * fewest);
    }

    private static Optional<Finding> advice(TrafficSnapshot snapshot, String setting, double peak, String fix) {
        return Optional.of(Code.BALANCER_SETTING.info(
                snapshot.object(),
                setting + " would bring the peak from "
                        + Words.peak(snapshot.layout().peak()) + " to " + Words.peak(peak) + " without moving a pod.",
                fix));
    }
}
