package dev.evenkeel.internal.rebalance;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.internal.kube.Kind;
import dev.evenkeel.internal.kube.Observed;
import dev.evenkeel.internal.live.LiveCluster;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the survey into the status of every policy, and into the best peak of Services that need no plan. */
final class Publisher {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final LiveCluster cluster;
    private final Survey survey;
    private final ServiceGauges gauges;
    private final Clearance clearance;
    private final InstantSource clock;
    private final StatusWriter writer;
    private Instant publishedAt = Instant.EPOCH;

    Publisher(LiveCluster cluster, Survey survey, ServiceGauges gauges, Clearance clearance, InstantSource clock) {
        this.cluster = cluster;
        this.survey = survey;
        this.gauges = gauges;
        this.clearance = clearance;
        this.clock = clock;
        this.writer = new StatusWriter(cluster.writer(), clock);
    }

    void publishIfDue(Set<WorkloadRef> moving) {
        Instant now = clock.instant();
        if (now.isAfter(publishedAt.plus(PERIOD))) {
            publishedAt = now;
            settleBestPeaks();
            writer.write(reports(moving));
        }
    }

    void forget() {
        writer.write(List.of());
    }

    /** Where no pod behind a Service can or need move, the best peak is the one that it has. */
    private void settleBestPeaks() {
        IdentityHashMap<ServiceGauges.Reading, Boolean> settled = new IdentityHashMap<>();
        survey.workloads()
                .forEach(workload -> workload.standing.services().stream()
                        .flatMap(service -> gauges.of(service).stream())
                        .forEach(reading -> settled.merge(
                                reading, workload.standing.steady() && !workload.needsPlanner(), Boolean::logicalAnd)));
        settled.forEach((reading, isSettled) -> reading.bestPeak = isSettled ? reading.peak : reading.bestPeak);
    }

    private List<StatusWriter.Report> reports(Set<WorkloadRef> moving) {
        Map<String, Meta> policies = new HashMap<>();

        cluster.state().all(PlacementPolicy.class).stream()
                .filter(policy -> survey.covers(policy.namespace()))
                .forEach(policy -> policies.put(policy.meta().key(), policy.meta()));
        for (Observed unreadable : cluster.unreadable()) {
            if (unreadable.kind() == Kind.POLICY) {
                policies.put(unreadable.meta().key(), unreadable.meta());
            }
        }
        Map<String, List<Watched>> governed = survey.workloads()
                .filter(workload -> workload.standing.policy().isPresent())
                .sorted(Comparator.comparing(workload -> workload.ref, WorkloadRef.ORDER))
                .collect(Collectors.groupingBy(workload ->
                        workload.standing.policy().orElseThrow().meta().key()));
        return policies.values().stream()
                .map(policy -> new StatusWriter.Report(
                        policy,
                        cluster.state()
                                .find(PlacementPolicy.class, policy.namespace(), policy.name())
                                .map(Standing::specOf),
                        PolicyStatus.of(
                                governed.getOrDefault(policy.key(), List.of()),
                                cluster.policyProblem(policy),
                                gauges,
                                clearance::hold,
                                moving)))
                .toList();
    }
}
