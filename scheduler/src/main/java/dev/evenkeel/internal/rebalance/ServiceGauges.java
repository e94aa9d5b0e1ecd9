package dev.evenkeel.internal.rebalance;

import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.traffic.Load;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The per-Service metrics. A Service's series go when it does. */
final class ServiceGauges {
    /** The latest figures of one Service; NaN where there is none. */
    static final class Reading {
        String split = "";
        double peak = Double.NaN;
        double bestPeak = Double.NaN;
        int cutOffCallers;
        Optional<String> failure = Optional.empty();
        private final List<Meter> meters = new ArrayList<>();
    }

    private static final Logger log = LoggerFactory.getLogger(ServiceGauges.class);

    private final MeterRegistry registry;
    private final Map<String, Map<String, Reading>> byNamespace = new HashMap<>();

    ServiceGauges(MeterRegistry registry) {
        this.registry = registry;
    }

    void measure(Service service, Load load) {
        Reading reading = byNamespace
                .computeIfAbsent(service.namespace(), unused -> new HashMap<>())
                .computeIfAbsent(service.name(), unused -> register(service));
        reading.split = load.path().split().name();
        if (reading.failure.isEmpty()) {
            load.failure()
                    .ifPresent(why -> log.warn(
                            "The peak of Service {} is unknown: {}",
                            service.meta().key(),
                            why));
        }
        reading.failure = load.failure();
        reading.peak = reading.failure.isPresent() ? Double.NaN : Objects.requireNonNullElse(load.peak(), Double.NaN);
        reading.cutOffCallers =
                load.cutOff().stream().mapToInt(Load.CutOff::callers).sum();
    }

    Optional<Reading> of(Service service) {
        return Optional.ofNullable(
                byNamespace.getOrDefault(service.namespace(), Map.of()).get(service.name()));
    }

    void retain(String namespace, Set<String> services) {
        byNamespace.computeIfPresent(namespace, (unused, readings) -> {
            readings.entrySet().removeIf(reading -> {
                boolean gone = !services.contains(reading.getKey());
                if (gone) {
                    reading.getValue().meters.forEach(registry::remove);
                }
                return gone;
            });
            return readings.isEmpty() ? null : readings;
        });
    }

    void clear() {
        List.copyOf(byNamespace.keySet()).forEach(namespace -> retain(namespace, Set.of()));
    }

    private Reading register(Service service) {
        Reading reading = new Reading();
        reading.meters.addAll(List.of(
                gauge(
                        service,
                        "peak",
                        "The hottest pod's share of new connections over an even share",
                        () -> reading.peak),
                gauge(service, "best.peak", "The lowest peak that moves can reach", () -> reading.bestPeak),
                gauge(
                        service,
                        "cut.off.callers",
                        "Callers whose node has no pod to take their connections",
                        () -> reading.cutOffCallers)));
        return reading;
    }

    private Meter gauge(Service service, String name, String description, Supplier<Number> value) {
        return Gauge.builder("evenkeel.service." + name, value)
                .description(description)
                .tags("namespace", service.namespace(), "service", service.name())
                .register(registry);
    }
}
