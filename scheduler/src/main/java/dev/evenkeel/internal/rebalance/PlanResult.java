package dev.evenkeel.internal.rebalance;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Node;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.engine.Plugins;
import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.move.Destinations;
import dev.evenkeel.internal.plan.Monitor;
import dev.evenkeel.internal.plan.Plan;
import dev.evenkeel.internal.plan.PlanOptions;
import dev.evenkeel.internal.plan.Planner;
import dev.evenkeel.internal.rank.Rank;
import dev.evenkeel.internal.solver.TimefoldSolver;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.traffic.TrafficModel;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What the planner makes of a snapshot. This is the only class that reaches the solver, which is therefore loaded when
 * a workload first needs it.
 *
 * @param proposed the moves that the policies' move costs justify, whether or not they may be made
 * @param batches the moves to make, in order
 * @param bestPeaks by Service key, the peak that moves reach if they cost nothing
 */
record PlanResult(
        List<Plan.Move> proposed,
        List<Plan.Blocked> blocked,
        List<List<Plan.Move>> batches,
        Map<String, Double> bestPeaks) {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

    /**
     * Takes as long as a few solves do.
     *
     * @param considered the workloads to plan for, with their Services
     * @param cleared those of them that may move now
     */
    static PlanResult of(
            List<ClusterObject> snapshot,
            Plugins plugins,
            Map<WorkloadRef, WorkloadFingerprint> considered,
            Set<WorkloadRef> cleared,
            Monitor monitor) {
        List<ClusterObject> objects = snapshot.stream()
                .map(object -> object instanceof Node node ? Destinations.forPlanning(node) : object)
                .toList();
        Plan proposal = Planner.plan(objects, plugins, options(considered.keySet()), monitor, TimefoldSolver.DEFAULT);
        Set<WorkloadRef> movers =
                proposal.moves().stream().map(Plan.Move::workload).collect(Collectors.toSet());
        List<Plan.Move> moves = proposal.moves();
        if (!cleared.containsAll(movers)) {
            // The proposal may count on room that a workload which stays would have made.
            moves = Collections.disjoint(movers, cleared)
                    ? List.of()
                    : Planner.plan(objects, plugins, options(cleared), monitor, TimefoldSolver.DEFAULT)
                            .moves();
        }
        Set<Service> services = considered.values().stream()
                .flatMap(fingerprint -> fingerprint.services().stream())
                .collect(Collectors.toSet());
        Map<String, Double> peaks = peaks(proposal, plugins, services);
        boolean costsHoldBack = considered.values().stream()
                .filter(fingerprint -> fingerprint.rebalance().moveCostMillionths() > 0)
                .flatMap(fingerprint -> fingerprint.services().stream())
                .anyMatch(service ->
                        Rank.millionths(peaks.getOrDefault(service.meta().key(), 1.0)) > Rank.millionths(1));
        if (costsHoldBack) {
            Plan free = Planner.plan(
                    objects, plugins, options(considered.keySet()).withMoveCost(0), monitor, TimefoldSolver.DEFAULT);
            peaks(free, plugins, services).forEach((service, peak) -> peaks.merge(service, peak, Math::min));
        }
        return new PlanResult(
                proposal.moves(),
                proposal.blocked(),
                List.copyOf(moves.stream()
                        .collect(Collectors.groupingBy(Plan.Move::batch, TreeMap::new, Collectors.toList()))
                        .values()),
                peaks);
    }

    private static PlanOptions options(Set<WorkloadRef> movable) {
        return new PlanOptions(
                Integer.MAX_VALUE, null, TIME_LIMIT, 0, workload -> movable.contains(workload.ref()), false, false);
    }

    private static Map<String, Double> peaks(Plan plan, Plugins plugins, Set<Service> services) {
        TrafficModel traffic = new Engine(ClusterState.of(plan.objects()), plugins).traffic();
        Map<String, Double> peaks = new HashMap<>();
        for (Service service : services) {
            Double peak = traffic.planned(service).peak();
            if (peak != null) {
                peaks.put(service.meta().key(), peak);
            }
        }
        return peaks;
    }
}
