package dev.evenkeel.internal.bench.synthetic;

import java.util.List;
import java.util.function.ToLongFunction;

/** What a node offers, or what pods request. */
public record Size(long cpuMillis, long memoryMiB, long gpus, long pods) {
    public static final List<ToLongFunction<Size>> RESOURCES =
            List.of(Size::cpuMillis, Size::memoryMiB, Size::gpus, Size::pods);

    public static Size ofPod(long cpuMillis, long memoryMiB, long gpus) {
        return new Size(cpuMillis, memoryMiB, gpus, 1);
    }

    public Size plus(Size other) {
        return new Size(cpuMillis + other.cpuMillis, memoryMiB + other.memoryMiB, gpus + other.gpus, pods + other.pods);
    }

    public Size minus(Size other) {
        return new Size(cpuMillis - other.cpuMillis, memoryMiB - other.memoryMiB, gpus - other.gpus, pods - other.pods);
    }

    /** How many such pods fit in this much room. */
    public int holds(Size pod) {
        return (int) Math.min(
                Math.min(times(cpuMillis, pod.cpuMillis), times(memoryMiB, pod.memoryMiB)),
                Math.min(times(gpus, pod.gpus), pods));
    }

    private static long times(long room, long request) {
        return request == 0 ? Long.MAX_VALUE : room / request;
    }
}
