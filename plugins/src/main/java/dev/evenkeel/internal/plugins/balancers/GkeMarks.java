package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;

/**
 * What tells Google's two controllers of passthrough balancers apart, and what their balancers share. After
 * kubernetes/ingress-gce, {@code pkg/l4/annotations} and {@code pkg/l4/controllers}, and kubernetes/cloud-provider-gcp,
 * {@code providers/gce/gce_util.go} and {@code gce_loadbalancer_internal.go}.
 */
record GkeMarks(Exposure service) {
    static final String PREFIX = "networking.gke.io/";
    static final String RBS = "cloud.google.com/l4-rbs";
    static final String WEIGHTED = PREFIX + "weighted-load-balancing: pods-per-node";
    static final String WEIGHTING = "Weighted load balancing";

    private static final String WEIGHTS = "weighted-load-balancing";
    private static final String CLASS = PREFIX + "l4-regional-";
    private static final String FINALIZER = "gke.networking.io/l4-";

    /** Whether the cloud provider has marked it as its own. */
    boolean legacy() {
        return service.loadBalancerClass().isEmpty()
                ? finalized(internal() ? "ilb-v1" : "netlb-v1")
                : hasClass("internal-legacy") || hasClass("external-legacy");
    }

    /** Whether it is marked for GKE's own controller, which makes a backend service. */
    boolean current() {
        if (!service.loadBalancerClass().isEmpty()) {
            return hasClass("internal") || hasClass("external") || standalone();
        }
        return !legacy()
                && (nodeGroups()
                        || finalized("netlb-v2")
                        || (!internal()
                                && service.annotation(RBS).equals("enabled")
                                && Whereabouts.mayBeOn(service, "gce")));
    }

    /** Whether a manifest asks for weights without saying which controller is to give them. */
    boolean hopesForWeights() {
        return unclaimed() && !Whereabouts.stored(service) && asksForWeights();
    }

    boolean targetPool() {
        return !internal() && (legacy() || (unclaimed() && !hopesForWeights()));
    }

    /** Whether it is Google's to serve, and bears no mark of either controller. */
    boolean unclaimed() {
        return !legacy()
                && !current()
                && (Whereabouts.fallsTo(service, "gce", PREFIX)
                        || Whereabouts.fallsTo(service, "gce", "cloud.google.com/load-balancer-type"));
    }

    boolean internal() {
        if (!service.loadBalancerClass().isEmpty()) {
            return hasClass("internal") || hasClass("internal-legacy");
        }
        String type = service.annotation(PREFIX + "load-balancer-type");
        return (type.isEmpty() ? service.annotation("cloud.google.com/load-balancer-type") : type)
                .matches("[Ii]nternal");
    }

    /** Whether GKE keeps only the groups of nodes, and the user builds the balancer. */
    boolean standalone() {
        return service.loadBalancerClass().equals(PREFIX + "standalone-passthrough-lb-neg");
    }

    /** Whether the backends are NEGs of nodes rather than instance groups. */
    boolean nodeGroups() {
        return hasClass("internal")
                || standalone()
                || finalized("ilb-v2")
                || finalized("netlb-v3")
                || GkeNeg.groupPorts(service).contains(GkeNeg.NODES);
    }

    boolean asksForWeights() {
        return service.annotation(PREFIX + WEIGHTS).equals("pods-per-node");
    }

    /** Completes a balancer of the cloud provider, which checks every 8 s, believes one pass or three failures, and has no weights. */
    Balancing ofCloudProvider(Balancing.Builder balancing, String weightingFix) {
        balancing.timings(8, 24).remedy("per-pod", WEIGHTING, weightingFix);
        if (asksForWeights() && service.local()) {
            new Settings(service, PREFIX)
                    .ignored(
                            WEIGHTS,
                            balancing,
                            "the controller of " + balancing.build().reason(),
                            weightingFix);
        }
        return account(balancing);
    }

    Balancing account(Balancing.Builder balancing) {
        Settings settings = new Settings(service, PREFIX);
        if (asksForWeights()) {
            settings.harmless(WEIGHTS);
        }
        settings.harmless(
                "load-balancer-subnet",
                "internal-load-balancer-subnet",
                "transparent-health-checker",
                "target-pool",
                "backend-service");
        return settings.account(balancing).build();
    }

    private boolean hasClass(String name) {
        return service.loadBalancerClass().equals(CLASS + name);
    }

    private boolean finalized(String name) {
        return service.finalizers().contains(FINALIZER + name);
    }
}
