package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;

public final class AwsCloudProvider implements Balancer {
    @Override
    public String name() {
        return "aws-cloud-provider";
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        return Optional.empty();
    }
}
