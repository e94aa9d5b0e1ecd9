package dev.evenkeel.internal.traffic;

import dev.evenkeel.internal.model.Service;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a Service's balancer and split from its fields and annotations, and from the cloud that its nodes are in.
 *
 * @param clouds the schemes of the nodes' provider IDs
 */
record Inference(Service service, Set<String> clouds) {
    static final String AWS = "service.beta.kubernetes.io/aws-load-balancer-";

    private static final String NEG = "cloud.google.com/neg";
    private static final String CROSS_ZONE = "load_balancing.cross_zone.enabled";
    private static final String LOCAL = "externalTrafficPolicy is Local";

    record Guess(String split, String reason, Balancer balancer) {}

    Optional<Guess> external() {
        if (usesNeg()) {
            return Optional.of(
                    new Guess(Splits.PER_POD, "a GKE network endpoint group targets pods", Balancer.GCP_NEG));
        }
        if (annotation("alb.ingress.kubernetes.io/target-type").equals("ip")) {
            return Optional.of(new Guess(Splits.PER_POD, "an AWS ALB has ip targets", Balancer.AWS_IP_TARGETS));
        }
        boolean balanced = service.type() == Service.Type.LOAD_BALANCER;
        if (!balanced && service.type() != Service.Type.NODE_PORT && !service.hasExternalIps()) {
            return Optional.empty();
        }
        if (balanced && hasAwsIpTargets()) {
            return Optional.of(
                    aws("an AWS NLB has ip targets", Splits.PER_POD, Splits.PER_ZONE_POD, Balancer.AWS_IP_TARGETS));
        }
        if (!service.externalLocal()) {
            return Optional.of(new Guess(Splits.PER_POD, "externalTrafficPolicy is Cluster", Balancer.KUBE_PROXY));
        }
        return Optional.of(
                balanced
                        ? localBalancer()
                        : new Guess(Splits.PER_NODE, LOCAL + " on a port of every node", Balancer.NODE_PORT));
    }

    Guess internal() {
        String distribution = service.trafficDistribution();
        if (service.headless()) {
            return inCluster(Splits.PER_POD, "callers of a headless Service choose among its pods");
        }
        if (service.internalLocal()) {
            return inCluster(Splits.NODE_LOCAL, "internalTrafficPolicy is Local");
        }
        if (annotation("service.kubernetes.io/topology-mode").equalsIgnoreCase("auto")) {
            return inCluster(Splits.PER_POD, "topology-mode Auto gives each zone pods in proportion to its size");
        }
        return switch (distribution) {
            case "PreferSameNode" -> inCluster(Splits.NODE_LOCAL, "trafficDistribution is " + distribution);
            case "PreferSameZone", "PreferClose" ->
                inCluster(Splits.ZONE_LOCAL, "trafficDistribution is " + distribution);
            default -> inCluster(Splits.PER_POD, "kube-proxy chooses among all pods");
        };
    }

    /** The pairs of an annotation such as {@code a=1,b=2}. */
    static Map<String, String> pairs(String list) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : list.split(",", -1)) {
            String[] parts = pair.split("=", 2);
            if (!parts[0].isBlank()) {
                pairs.put(parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
            }
        }
        return pairs;
    }

    private Guess localBalancer() {
        String balancerClass = service.loadBalancerClass();
        String awsType = annotation(AWS + "type");
        if (balancerClass.endsWith("/nlb") || awsType.equals("nlb") || awsType.equals("external")) {
            return aws(LOCAL + " behind an AWS NLB", Splits.PER_NODE, Splits.PER_ZONE, Balancer.AWS_NLB);
        }
        if (annotation("networking.gke.io/weighted-load-balancing").equals("pods-per-node")) {
            return new Guess(
                    Splits.PER_POD, "GKE weighted balancing weighs each node by its pods", Balancer.GCP_PASSTHROUGH);
        }
        if (balancerClass.startsWith("networking.gke.io/")
                || annotation("cloud.google.com/l4-rbs").equals("enabled")
                || annotation("networking.gke.io/load-balancer-type").equalsIgnoreCase("internal")) {
            return perNode("a Google passthrough balancer", Balancer.GCP_PASSTHROUGH);
        }
        if (service.annotations().keySet().stream().anyMatch(key -> key.startsWith("metallb."))) {
            return perNode("MetalLB, taken to use BGP; in layer-2 mode the split is single-node", Balancer.UNKNOWN);
        }
        if (balancerClass.isEmpty() && clouds.contains("aws")) {
            return aws(
                    LOCAL + " on AWS nodes, so behind a Classic Load Balancer",
                    Splits.PER_NODE,
                    Splits.PER_ZONE,
                    Balancer.AWS_CLB);
        }
        if (balancerClass.isEmpty() && clouds.contains("gce")) {
            return perNode("a Google target pool", Balancer.GCP_TARGET_POOL);
        }
        if (balancerClass.isEmpty() && clouds.contains("azure")) {
            return perNode("an Azure load balancer", Balancer.AZURE);
        }
        return perNode("a balancer that is taken to weigh nodes equally", Balancer.UNKNOWN);
    }

    private boolean usesNeg() {
        String neg = annotation(NEG).replaceAll("\\s", "");
        if (neg.contains("exposed_ports") || service.annotations().containsKey(NEG + "-status")) {
            return true;
        }
        // GKE stamps {"ingress":true} on every Service. In a running cluster, a group that exists also has a status.
        boolean stampedOnly = service.type() == Service.Type.LOAD_BALANCER
                && clouds.contains("gce")
                && !service.meta().uid().isEmpty();
        return neg.contains("\"ingress\":true") && !stampedOnly;
    }

    private boolean hasAwsIpTargets() {
        String targetType = annotation(AWS + "nlb-target-type");
        return targetType.equals("ip")
                || annotation(AWS + "type").equals("nlb-ip")
                || (targetType.isEmpty() && service.loadBalancerClass().equals("eks.amazonaws.com/nlb"));
    }

    private Guess aws(String reason, String acrossZones, String withinZones, Balancer balancer) {
        String crossZone = Stream.of(
                        pairs(annotation(AWS + "target-group-attributes")).getOrDefault(CROSS_ZONE, ""),
                        annotation(AWS + "cross-zone-load-balancing-enabled"),
                        pairs(annotation(AWS + "attributes")).getOrDefault(CROSS_ZONE, ""))
                .filter(value -> value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"))
                .findFirst()
                .orElse("false");
        return Boolean.parseBoolean(crossZone)
                ? new Guess(acrossZones, reason + " with cross-zone balancing on", balancer)
                : new Guess(withinZones, reason + " with cross-zone balancing off", balancer);
    }

    private static Guess perNode(String balancerName, Balancer balancer) {
        return new Guess(Splits.PER_NODE, LOCAL + " behind " + balancerName, balancer);
    }

    private static Guess inCluster(String split, String reason) {
        return new Guess(split, reason, Balancer.KUBE_PROXY);
    }

    private String annotation(String key) {
        return service.annotations().getOrDefault(key, "").strip();
    }
}
