package dev.evenkeel.internal.extender;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.place.AssumedPods;
import dev.evenkeel.internal.state.ClusterState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** What the extender tells Prometheus about the pods that it counts ahead of the watch. */
final class ExtenderMeters {
    private ExtenderMeters() {}

    static AssumedPods measuredPods(
            ClusterState state, Duration lifetime, LongSupplier nanoTime, MeterRegistry meters) {
        Function<AssumedPods.Outcome, Counter> ended = outcome -> Counter.builder(
                        "evenkeel.extender.reservations.ended")
                .description("Reservations by how they ended; corrected means that kube-scheduler chose another node")
                .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                .register(meters);
        Map<AssumedPods.Outcome, Counter> counters =
                Arrays.stream(AssumedPods.Outcome.values()).collect(Collectors.toMap(outcome -> outcome, ended));
        AssumedPods pods = new AssumedPods(
                state,
                lifetime,
                nanoTime,
                outcome -> requireNonNull(counters.get(outcome)).increment());
        Gauge.builder("evenkeel.extender.reservations", pods::size)
                .description("Pods counted on a node that the watch has yet to confirm")
                .register(meters);
        return pods;
    }
}
