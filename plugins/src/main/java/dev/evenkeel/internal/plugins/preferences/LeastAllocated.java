package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Preference;
import dev.evenkeel.api.Resources;
import java.util.Optional;

/** A node costs the mean share of its CPU, memory and pod slots that would be taken, in millionths. */
public final class LeastAllocated implements Preference {
    private static final double MILLIONTHS_EACH = 1e6 / 3;

    @Override
    public String name() {
        return "least-allocated";
    }

    @Override
    public Tier tier() {
        return Tier.RESOURCES;
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        long cpuMillis = pod.spec().requests().cpuMillis();
        long memoryBytes = pod.spec().requests().memoryBytes();
        return Optional.of(node -> {
            Resources allocatable = node.node().allocatable();
            double taken = share(node.requestedCpuMillis() + cpuMillis, allocatable.cpuMillis())
                    + share(node.requestedMemoryBytes() + memoryBytes, allocatable.memoryBytes())
                    + share(node.podCount() + 1L, allocatable.pods());
            return (long) (taken * MILLIONTHS_EACH);
        });
    }

    private static double share(long requested, long allocatable) {
        return requested >= allocatable ? 1 : (double) requested / (double) allocatable;
    }
}
