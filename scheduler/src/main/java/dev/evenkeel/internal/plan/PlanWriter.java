package dev.evenkeel.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.engine.Checks;
import dev.evenkeel.internal.move.Obstacle;
import dev.evenkeel.internal.place.Decision;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.traffic.TrafficModel;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes down the plan's layout as a plan. */
public final class PlanWriter {
    private final PlanState plan;
    private final List<Plan.Placement> placements = new ArrayList<>();
    private final List<Plan.Move> moves = new ArrayList<>();
    private int batch;

    private PlanWriter(PlanState plan) {
        this.plan = plan;
    }

    public static Plan write(PlanState plan, boolean complete) {
        Sequence sequence = plan.sequence();
        if (!sequence.stuck().isEmpty()) {
            throw new IllegalStateException("no order reaches the planned layout: " + sequence.refusal());
        }
        PlanWriter writer = new PlanWriter(plan);
        Map<PlannedPod, PodAssignment> goals = new LinkedHashMap<>();
        plan.awayFromHome().forEach(pod -> goals.put(pod, PodAssignment.of(pod)));
        goals.keySet().forEach(pod -> plan.move(pod, pod.home));
        sequence.steps().forEach(step -> writer.take(step, goals));
        return new Plan(
                List.copyOf(writer.placements),
                writer.unschedulable(),
                List.copyOf(writer.moves),
                complete ? new BlockedMoves(plan).find() : List.of(),
                plan.state.snapshot(),
                complete);
    }

    private void take(Sequence.Step step, Map<PlannedPod, PodAssignment> goals) {
        plan.restore(step.pods().stream().map(goals::get).toList());
        batch += step.way() == Sequence.Way.PLACE ? 0 : 1;
        for (PlannedPod pod : step.pods()) {
            Pod running = pod.resident.pod();
            String to = requireNonNull(pod.node()).name();
            NodeSlot home = pod.home;
            if (home == null) {
                placements.add(new Plan.Placement(running.namespace(), running.name(), workloadOf(pod), to, batch));
            } else {
                moves.add(new Plan.Move(
                        running.namespace(),
                        running.name(),
                        workloadOf(pod),
                        home.name(),
                        to,
                        batch,
                        shortDrain(pod, home),
                        step.way() == Sequence.Way.EVICT_THEN_REPLACE));
            }
        }
    }

    private Optional<Obstacle> shortDrain(PlannedPod pod, NodeSlot left) {
        return pod.workload.source.services().stream()
                .flatMap(service -> {
                    boolean wasLast = plan.state
                                    .count(TrafficModel.podsOf(service), Node.BY_NAME)
                                    .at(left)
                            == 0;
                    return plan.mobility.drain(pod.resident.pod(), service, wasLast).stream();
                })
                .findFirst();
    }

    private List<Plan.Unschedulable> unschedulable() {
        Map<Checks, String> messages = new HashMap<>();
        return plan.pods().stream()
                .filter(pod -> pod.node() == null)
                .map(pod -> new Plan.Unschedulable(
                        pod.resident.pod().namespace(),
                        pod.resident.pod().name(),
                        workloadOf(pod),
                        messages.computeIfAbsent(
                                pod.checks,
                                checks -> Decision.nowhere(plan.nodes(), checks).message())))
                .toList();
    }

    private static WorkloadRef workloadOf(PlannedPod pod) {
        Pod running = pod.resident.pod();
        return running.meta().controller() == null
                ? new WorkloadRef(running.namespace(), "Pod", running.name())
                : pod.workload.source.ref();
    }
}
