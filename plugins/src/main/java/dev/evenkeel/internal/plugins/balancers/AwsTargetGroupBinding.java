package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;

public final class AwsTargetGroupBinding implements Balancer {
    @Override
    public String name() {
        return "aws-target-group-binding";
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        return Optional.empty();
    }
}
