package dev.evenkeel.internal.rebalance;

import dev.evenkeel.internal.live.LiveCluster;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries out the batches in the ledger, whoever began them. */
final class Mover {
    private final LiveCluster cluster;
    private final Ledger ledger;
    private final Journal journal;
    private final InstantSource clock;
    private final Map<String, BatchRun> runs = new HashMap<>();

    Mover(LiveCluster cluster, Ledger ledger, Journal journal, InstantSource clock) {
        this.cluster = cluster;
        this.ledger = ledger;
        this.journal = journal;
        this.clock = clock;
    }

    void begin(List<Preflight.Departure> batch) {
        run(batch.getFirst().record().batch()).begin(ledger, batch);
    }

    void advance() {
        Map<String, List<MoveGroup>> batches = ledger.groups().stream()
                .collect(Collectors.groupingBy(group -> group.record().batch()));
        runs.entrySet().removeIf(run -> {
            boolean over = !batches.containsKey(run.getKey()) && !run.getValue().hasWritesInFlight();
            if (over) {
                run.getValue().end();
            }
            return over;
        });
        batches.forEach((batch, groups) -> run(batch).advance(groups));
    }

    /** The workloads with an old pod that is still there, draining ones included. */
    Set<WorkloadRef> moving() {
        return ledger.groups().stream()
                .map(group -> cluster.engine().workloads().refOf(group.sample()))
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Another leader may act before our next term, so nothing remembered can be trusted then. */
    void forget() {
        runs.clear();
    }

    private BatchRun run(String batch) {
        return runs.computeIfAbsent(batch, unused -> new BatchRun(cluster, journal, clock));
    }
}
