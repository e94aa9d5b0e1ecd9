package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;

/**
 * DigitalOcean's regional load balancer, which proxies, and its network load balancer, which passes through.
 *
 * <p>Source: digitalocean/digitalocean-cloud-controller-manager, {@code loadbalancers.go} and {@code lb_annotations.go}
 * in {@code cloud-controller-manager/do}.
 */
public final class DigitalOcean extends CloudController {
    private static final String PREFIX = "service.beta.kubernetes.io/do-loadbalancer-";
    private static final String OVERRIDE = "override-health-check";
    private static final String DISOWN = "service.kubernetes.io/do-loadbalancer-disown";
    private static final int MOST_CHECKS = 1000;

    public DigitalOcean() {
        super("digitalocean", 180, "digitalocean"::equals, PREFIX, "kubernetes.digitalocean.com/load-balancer-id");
    }

    @Override
    Balancing describe(Exposure service) {
        Settings settings = new Settings(service, PREFIX);
        // The check's path, port and protocol count only under the override, and then no value of them gives a warning.
        settings.harmless(
                OVERRIDE,
                "healthcheck-path",
                "healthcheck-port",
                "healthcheck-protocol",
                "healthcheck-response-timeout-seconds",
                "algorithm",
                "sticky-sessions-type",
                "sticky-sessions-cookie-name",
                "sticky-sessions-cookie-ttl",
                "enable-backend-keepalive",
                "subnet-uuid");
        // The controller writes the type on the Service once the balancer exists.
        boolean network =
                switch (settings.text("type")) {
                    case "REGIONAL" -> false;
                    case "REGIONAL_NETWORK" -> true;
                    default -> settings.notUnderstood("type", true);
                };
        int interval = settings.number("healthcheck-check-interval-seconds", 3);
        Balancing.Builder balancing = Balancing.of(
                        network ? "digitalocean-network" : "digitalocean-regional",
                        "per-node",
                        network ? "a DigitalOcean network load balancer" : "a DigitalOcean regional load balancer")
                .timings(
                        interval * settings.number("healthcheck-healthy-threshold", 5, 1, MOST_CHECKS),
                        interval * settings.number("healthcheck-unhealthy-threshold", 3, 1, MOST_CHECKS));
        if (network && !settings.text("network").equals("INTERNAL")) {
            balancing.assumption("every node has the public IPv4 address that a network load balancer needs");
        }
        if (service.annotations().containsKey(settings.key(OVERRIDE))) {
            balancing.unwarned(
                    "The overridden health check goes to a traffic port, so it fails only once the pod has stopped.",
                    "Remove the annotation " + settings.key(OVERRIDE) + ", which counts whatever its value.");
        }
        if (!network && settings.flag("enable-proxy-protocol", false)) {
            CloudController.offerClusterPolicy(balancing);
        }
        if (service.annotation(DISOWN).equalsIgnoreCase("true")) {
            balancing
                    .assumption("the disowned balancer still has these nodes and settings")
                    .caveat(
                            "The balancer is disowned, so it learns of no new node or setting.",
                            "Remove the annotation " + DISOWN + ", or hand the balancer to another Service.");
        }
        return settings.account(balancing).build();
    }
}
