package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.List;

/**
 * Oracle Cloud's load balancer and network load balancer. Each has its own annotations, and ignores the other's.
 *
 * <p>Source: oracle/oci-cloud-controller-manager, {@code load_balancer.go} and {@code load_balancer_spec.go} in {@code
 * pkg/cloudprovider/providers/oci}.
 */
public final class Oci extends CloudController {
    private static final String COMMON = "oci.oraclecloud.com/";
    private static final String LB = "service.beta.kubernetes.io/oci-load-balancer-";
    private static final String NLB = "oci-network-load-balancer.oraclecloud.com/";

    /** The open controller reads nothing under this prefix, but Oracle's hosted one may. */
    private static final String HOSTED = "oci-load-balancer.oraclecloud.com/";

    private static final String SELECTOR = "node-label-selector";
    private static final String INTERVAL = "health-check-interval";
    private static final String RETRIES = "health-check-retries";

    public Oci() {
        // A provider ID may be a bare OCID, with no scheme.
        super("oci", 170, scheme -> scheme.equals("oci") || scheme.startsWith("ocid1"), COMMON, LB, NLB, HOSTED);
    }

    @Override
    Balancing describe(Exposure service) {
        Settings common = new Settings(service, COMMON);
        Settings lb = new Settings(service, LB);
        Settings nlb = new Settings(service, NLB);
        // Every policy weighs backends equally, and subnets hold the balancer, not its backends.
        common.harmless(
                "loadbalancer-policy", "oci-backend-network-security-group", "oci-load-balancer-backendset-ssl-config");
        lb.harmless("subnet1", "subnet2", "backend-protocol", "tls-backendset-secret", "health-check-timeout");
        nlb.harmless("subnet", "backend-policy", "health-check-timeout");

        boolean network = common.text("load-balancer-type").equalsIgnoreCase("nlb");
        boolean toPods =
                service.spec().get("allocateLoadBalancerNodePorts").text().equals("false");
        Settings checks = network ? nlb : lb;
        Settings selection = network ? nlb : common;
        // A backend needs as many passes to return as failures to leave.
        int seconds = interval(checks, network) * Math.max(1, checks.number(RETRIES, 3));
        Balancing.Builder balancing = Balancing.of(
                        network ? "oci-nlb" : "oci-lb",
                        toPods ? "per-pod" : "per-node",
                        network ? "an OCI network load balancer" : "an OCI load balancer")
                .timings(seconds, seconds);
        LabelSelectors.restrict(balancing, selection, SELECTOR);
        if (toPods) {
            balancing.targetsPods().assumption("pods are the backends, since the Service has no node ports");
        } else if (!network && !lb.text("connection-proxy-protocol-version").isEmpty()) {
            CloudController.offerClusterPolicy(balancing);
        }
        misplaced(balancing, SELECTOR, network ? common : nlb, selection);
        misplaced(balancing, INTERVAL, network ? lb : nlb, checks);
        misplaced(balancing, RETRIES, network ? lb : nlb, checks);
        List.of(common, lb, nlb, new Settings(service, HOSTED)).forEach(settings -> settings.account(balancing));
        return balancing.build();
    }

    /** It is given in milliseconds, and the controller refuses any outside these bounds. */
    private static int interval(Settings checks, boolean network) {
        String text = checks.text(INTERVAL);
        int millis = text.matches("\\d{1,7}") ? Integer.parseInt(text) : 0;
        return millis >= (network ? 10_000 : 1_000) && millis <= 1_800_000
                ? Math.ceilDiv(millis, 1000)
                : checks.notUnderstood(INTERVAL, 10);
    }

    private static void misplaced(Balancing.Builder balancing, String name, Settings other, Settings read) {
        if (read.text(name).isEmpty()) {
            other.ignored(name, balancing, "this type of OCI balancer", "Rename it to " + read.key(name) + ".");
        } else {
            other.harmless(name);
        }
    }
}
