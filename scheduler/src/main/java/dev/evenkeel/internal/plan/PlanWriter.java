package dev.evenkeel.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.engine.Checks;
import dev.evenkeel.internal.shape.Decision;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.traffic.TrafficModel;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes down the board's layout as a plan. */
public final class PlanWriter {
    private final Board board;
    private final List<Plan.Placement> placements = new ArrayList<>();
    private final List<Plan.Move> moves = new ArrayList<>();
    private int batch;

    private PlanWriter(Board board) {
        this.board = board;
    }

    public static Plan write(Board board, boolean complete) {
        Sequence sequence = board.sequence();
        if (!sequence.stuck().isEmpty()) {
            throw new IllegalStateException("no order reaches the planned layout: " + sequence.refusal());
        }
        PlanWriter writer = new PlanWriter(board);
        Map<Piece, Position> goals = new LinkedHashMap<>();
        board.awayFromHome().forEach(piece -> goals.put(piece, Position.of(piece)));
        goals.keySet().forEach(piece -> board.move(piece, piece.home));
        sequence.steps().forEach(step -> writer.take(step, goals));
        return new Plan(
                List.copyOf(writer.placements),
                writer.unschedulable(),
                List.copyOf(writer.moves),
                complete ? new Blockers(board).find() : List.of(),
                board.state.snapshot(),
                complete);
    }

    private void take(Sequence.Step step, Map<Piece, Position> goals) {
        board.restore(step.pieces().stream().map(goals::get).toList());
        batch += step.way() == Sequence.Way.PLACE ? 0 : 1;
        for (Piece piece : step.pieces()) {
            Pod pod = piece.resident.pod();
            String to = requireNonNull(piece.node()).name();
            NodeSlot home = piece.home;
            if (home == null) {
                placements.add(new Plan.Placement(pod.namespace(), pod.name(), workloadOf(piece), to, batch));
            } else {
                moves.add(new Plan.Move(
                        pod.namespace(),
                        pod.name(),
                        workloadOf(piece),
                        home.name(),
                        to,
                        batch,
                        shortDrain(piece, home),
                        step.way() == Sequence.Way.EVICT_THEN_REPLACE));
            }
        }
    }

    private Optional<Obstacle> shortDrain(Piece piece, NodeSlot left) {
        return piece.unit.workload.services().stream()
                .flatMap(service -> {
                    boolean wasLast = board.state
                                    .count(TrafficModel.podsOf(service), Node.BY_NAME)
                                    .at(left)
                            == 0;
                    return board.mobility.drain(piece.resident.pod(), service, wasLast).stream();
                })
                .findFirst();
    }

    private List<Plan.Unschedulable> unschedulable() {
        Map<Checks, String> messages = new HashMap<>();
        return board.pieces().stream()
                .filter(piece -> piece.node() == null)
                .map(piece -> new Plan.Unschedulable(
                        piece.resident.pod().namespace(),
                        piece.resident.pod().name(),
                        workloadOf(piece),
                        messages.computeIfAbsent(
                                piece.checks,
                                checks ->
                                        Decision.nowhere(board.nodes(), checks).message())))
                .toList();
    }

    private static WorkloadRef workloadOf(Piece piece) {
        Pod pod = piece.resident.pod();
        return pod.meta().controller() == null
                ? new WorkloadRef(pod.namespace(), "Pod", pod.name())
                : piece.unit.workload.ref();
    }
}
