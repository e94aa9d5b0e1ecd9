package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;

/**
 * The Services that EKS Auto Mode gives an {@link AwsNlb}, by default with ip targets. After
 * awsdocs/amazon-eks-user-guide, {@code latest/ug/automode/auto-configure-nlb.adoc} and {@code auto-networking.adoc}.
 */
public final class AwsAutoMode extends BuiltInBalancer {
    private static final String CLASS = "eks.amazonaws.com/nlb";

    public AwsAutoMode() {
        super("aws-auto-mode", 100);
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        return nlb(service).map(Balancing.Builder::build);
    }

    static Optional<Balancing.Builder> nlb(Exposure service) {
        if (service.loadBalancerClass().equals(CLASS)) {
            return Optional.of(AwsNlb.of(service, AwsController.AUTO_MODE));
        }
        boolean awaitsClass = service.loadBalancerClass().isEmpty()
                && service.type().equals("LoadBalancer")
                && !Whereabouts.stored(service)
                && AwsController.ofNodes(service) == AwsController.AUTO_MODE;
        return awaitsClass
                ? Optional.of(AwsNlb.of(service, AwsController.AUTO_MODE)
                        .assumption("EKS Auto Mode claims the Service as it is created"))
                : Optional.empty();
    }
}
