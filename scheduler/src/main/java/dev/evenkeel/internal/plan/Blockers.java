package dev.evenkeel.internal.plan;

import dev.evenkeel.internal.shape.Bounds;
import dev.evenkeel.internal.shape.Level;
import dev.evenkeel.internal.shape.Rank;
import dev.evenkeel.internal.shape.Shape;
import dev.evenkeel.internal.shape.ShapeSearch;
import dev.evenkeel.internal.shape.Tally;
import dev.evenkeel.internal.workload.Workload;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the workloads that moves would improve, and names what stands in the way. */
final class Blockers {
    private final Board board;
    private final Reshaper reshaper;

    Blockers(Board board) {
        this.board = board;
        this.reshaper = new Reshaper(board);
    }

    List<Plan.Blocked> find() {
        Stream<Plan.Blocked> ofUnits = board.units.stream()
                .filter(unit -> unit.balanced
                        && board.options.movable().test(unit.workload)
                        && !unit.rank().flawless())
                .flatMap(unit -> pinned(unit).or(() -> refused(unit)).stream());
        Stream<Plan.Blocked> ofDaemons = board.workloads.stream()
                .filter(workload -> workload.ref().is(WorkloadRef.DAEMON_SET)
                        && board.options.movable().test(workload))
                .flatMap(workload -> daemonSet(workload).stream());
        return Stream.concat(ofUnits, ofDaemons).toList();
    }

    /** Would it do better if all its pods could move? */
    private Optional<Plan.Blocked> pinned(Unit unit) {
        Obstacle obstacle = unit.obstacle;
        Tally now = Tally.of(unit.pods);
        if (obstacle == null || now.nodes().stream().anyMatch(node -> !node.present())) {
            return Optional.empty();
        }
        Bounds bounds = new Bounds(now, new Tally(), board.capacity(unit, unit.pods), now.total(), Integer.MAX_VALUE);
        return ShapeSearch.find(unit.objective(), bounds, unit.checks, board.nodes(), now, shape -> true)
                .filter(shape -> shape.rank()
                                .compareThrough(Level.NET_PEAK, unit.objective().judge(now, now))
                        < 0)
                .map(shape -> new Plan.Blocked(
                        unit.workload.ref(), obstacle, shape.rank().peak()));
    }

    /** Would it do better if the rules, or the move budget, allowed every step? */
    private Optional<Plan.Blocked> refused(Unit unit) {
        List<Piece> loose = unit.interchangeable();
        if (loose.isEmpty() || (!unit.metRefusal && board.options.maxMoves() == Integer.MAX_VALUE)) {
            return Optional.empty();
        }
        return reshaper.best(unit, board.capacity(unit, Board.residents(loose)), Integer.MAX_VALUE, shape -> true)
                .filter(shape -> shape.rank().get(Level.MOVES) > 0
                        && shape.rank().compareThrough(Level.NET_PEAK, unit.rank()) < 0)
                .flatMap(shape -> obstacleTo(unit, shape)
                        .map(obstacle -> new Plan.Blocked(
                                unit.workload.ref(), obstacle, shape.rank().peak())));
    }

    private Optional<Obstacle> obstacleTo(Unit unit, Shape shape) {
        Sequence sequence = reshaper.rehearse(unit, shape.layout());
        if (!sequence.stuck().isEmpty()) {
            return Optional.of(
                    new Obstacle(
                            Obstacle.Kind.RULE,
                            sequence.refusal(),
                            "Relax that rule, or choose a replica count that it spreads evenly. If only the old pod is in the way, set rebalance.evictFirst: true."));
        }
        long moves = shape.rank().get(Level.MOVES);
        return moves > board.budgetFor(unit)
                ? Optional.of(new Obstacle(
                        Obstacle.Kind.MOVE_BUDGET,
                        "it needs " + moves + " moves, and the move budget leaves it " + board.budgetFor(unit),
                        "Raise --max-moves."))
                : Optional.empty();
    }

    private Optional<Plan.Blocked> daemonSet(Workload workload) {
        boolean uneven = workload.services().stream()
                .map(board.engine.traffic()::planned)
                .filter(load -> load.path().split().placementMatters())
                .anyMatch(load -> !load.cutOff().isEmpty()
                        || Rank.millionths(Objects.requireNonNullElse(load.peak(), 1.0)) > Rank.millionths(1));
        return uneven
                ? board.mobility.of(workload).map(obstacle -> new Plan.Blocked(workload.ref(), obstacle, 1))
                : Optional.empty();
    }
}
