package dev.evenkeel.internal.rebalance;

import dev.evenkeel.internal.live.LiveCluster;
import dev.evenkeel.internal.move.ActiveMoves;
import dev.evenkeel.internal.move.MoveGroup;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries out the batches in progress, whoever began them. */
final class Mover {
    private final LiveCluster cluster;
    private final ActiveMoves activeMoves;
    private final MoveEvents events;
    private final InstantSource clock;
    private final Map<String, BatchRun> runs = new HashMap<>();

    Mover(LiveCluster cluster, ActiveMoves activeMoves, MoveEvents events, InstantSource clock) {
        this.cluster = cluster;
        this.activeMoves = activeMoves;
        this.events = events;
        this.clock = clock;
    }

    void begin(List<Preflight.Departure> batch) {
        run(batch.getFirst().record().batch()).begin(activeMoves, batch);
    }

    void advance() {
        Map<String, List<MoveGroup>> batches = activeMoves.groups().stream()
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
        return activeMoves.groups().stream()
                .map(group -> cluster.engine().workloads().refOf(group.sample()))
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Another leader may act before our next term, so nothing remembered can be trusted then. */
    void forget() {
        runs.clear();
    }

    private BatchRun run(String batch) {
        return runs.computeIfAbsent(batch, unused -> new BatchRun(cluster, events, clock));
    }
}
