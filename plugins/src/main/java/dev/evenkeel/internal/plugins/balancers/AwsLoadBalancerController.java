package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;
import java.util.Set;

/**
 * The Services that the AWS Load Balancer Controller gives an {@link AwsNlb}. After
 * kubernetes-sigs/aws-load-balancer-controller, {@code pkg/service/service_utils.go} and {@code
 * webhooks/core/service_mutator.go}.
 */
public final class AwsLoadBalancerController extends BuiltInBalancer {
    static final String CLASS = "service.k8s.aws/nlb";

    private static final String FINALIZER = "service.k8s.aws/resources";
    private static final String TYPE = AwsNlb.PREFIX + "type";
    private static final String TARGET_TYPE = AwsNlb.PREFIX + "nlb-target-type";

    public AwsLoadBalancerController() {
        super("aws-load-balancer-controller", 110);
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        return nlb(service).map(Balancing.Builder::build);
    }

    static Optional<Balancing.Builder> nlb(Exposure service) {
        if (!takes(service)) {
            return Optional.empty();
        }
        Balancing.Builder balancing = AwsNlb.of(service, AwsController.OPEN_SOURCE);
        if (service.loadBalancerClass().isEmpty() && !annotatedInFull(service)) {
            balancing.assumption("the AWS Load Balancer Controller's webhook claims the Service as it is created");
            if (Whereabouts.stored(service)) {
                balancing.caveat(
                        "No controller maintains this balancer: the type external turns the cloud provider away, and the AWS Load"
                                + " Balancer Controller needs a target type beside it.",
                        "Annotate the Service `" + TARGET_TYPE + ": instance`, or `ip`.");
            }
        }
        return Optional.of(balancing);
    }

    static boolean takes(Exposure service) {
        boolean finalized = service.finalizers().contains(FINALIZER);
        if (!service.loadBalancerClass().isEmpty()) {
            // Its class is a flag, and under any other the finalizer gives it away.
            return service.loadBalancerClass().equals(CLASS) || finalized;
        }
        if (!finalized && !Whereabouts.mayBeOn(service, "aws")) {
            return false;
        }
        String type = service.annotation(TYPE);
        // The webhook sets the class at creation alone, so a stored Service without it has been passed over.
        boolean awaitsWebhook =
                type.isEmpty() && !service.annotation(TARGET_TYPE).isEmpty() && !Whereabouts.stored(service);
        return annotatedInFull(service)
                || (service.type().equals("LoadBalancer") && (type.equals("external") || awaitsWebhook));
    }

    private static boolean annotatedInFull(Exposure service) {
        String type = service.annotation(TYPE);
        return type.equals("nlb-ip")
                || (type.equals("external") && Set.of("ip", "instance").contains(service.annotation(TARGET_TYPE)));
    }
}
