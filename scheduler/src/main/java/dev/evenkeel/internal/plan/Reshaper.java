package dev.evenkeel.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.shape.Bounds;
import dev.evenkeel.internal.shape.Objective;
import dev.evenkeel.internal.shape.Shape;
import dev.evenkeel.internal.shape.ShapeSearch;
import dev.evenkeel.internal.shape.Tally;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Gives one unit its best shape in the room that the others leave, and turns shapes into nodes for its pieces. */
final class Reshaper {
    /** A pod that serves nothing yet is the cheapest to move. */
    private static final Comparator<Piece> STAYS_FIRST =
            Comparator.comparing(piece -> !piece.resident.pod().status().ready());

    private final Board board;

    Reshaper(Board board) {
        this.board = board;
    }

    void reshape(Unit unit, int maxMoves) {
        if (unit.interchangeable().isEmpty()) {
            return;
        }
        int[] capacity = board.capacity(unit, Board.residents(unit.interchangeable()));
        Objective objective = unit.objective();
        int useful = Math.min(objective.replicas(), objective.floor().nodeLimit() + 1);
        unit.cramped =
                board.nodes().stream().anyMatch(node -> capacity[node.index()] < useful && objective.isEligible(node));
        best(unit, capacity, maxMoves, shape -> canReach(unit, shape)).ifPresent(shape -> assign(unit, shape.layout()));
    }

    /** The best shape within the capacities, placing as many Pending pods as it can. */
    Optional<Shape> best(Unit unit, int[] capacity, int maxMoves, Predicate<Tally> reachable) {
        List<Piece> loose = unit.interchangeable();
        Tally fixed = fixed(unit, loose);
        Tally home = new Tally();
        home.addAll(fixed);
        loose.forEach(piece -> home.add(piece.home, 1));

        long room = Arrays.stream(capacity).asLongStream().sum()
                + fixed.nodes().stream()
                        .filter(node -> !node.present())
                        .mapToInt(fixed::on)
                        .sum();
        int most = (int) Math.min(fixed.total() + loose.size(), room);
        Tally now = Tally.of(unit.pods);
        boolean intact =
                loose.stream().allMatch(piece -> piece.isPending() || piece.node() != null) && unit.moves() <= maxMoves;
        IntFunction<Optional<Shape>> search = pods -> ShapeSearch.find(
                unit.objective(),
                new Bounds(home, fixed, capacity, pods, maxMoves),
                unit.checks,
                board.nodes(),
                intact && pods == now.total() ? now : null,
                reachable);

        int fewest = Math.max(home.total(), now.total());
        return most < fewest
                ? Optional.empty()
                : search.apply(most).or(() -> fewest < most ? search.apply(fewest) : Optional.empty());
    }

    boolean canReach(Unit unit, Tally shape) {
        boolean reachable = rehearse(unit, shape).stuck().isEmpty();
        unit.metRefusal |= !reachable;
        return reachable;
    }

    /** Tries the unit's way from its homes to the shape, with every other unit already where the board has it. */
    Sequence rehearse(Unit unit, Tally shape) {
        List<Piece> loose = unit.interchangeable();
        List<Position> before = Position.of(loose);
        assign(unit, shape);
        Sequence sequence = board.sequencer.order(loose);
        board.restore(before);
        return sequence;
    }

    /** Keeps as many pods at home as the shape allows. */
    void assign(Unit unit, Tally shape) {
        List<Piece> loose = unit.interchangeable();
        Tally taken = fixed(unit, loose);
        List<Piece> leaving = new ArrayList<>();
        for (Piece piece : loose.stream()
                .filter(piece -> !piece.isPending())
                .sorted(STAYS_FIRST)
                .toList()) {
            NodeSlot home = requireNonNull(piece.home);
            if (taken.on(home) < shape.on(home)) {
                taken.add(home, 1);
                board.move(piece, home);
            } else {
                leaving.add(piece);
            }
        }
        // Pending pods are placed before any move, so they take the places beside pods that run already.
        Deque<NodeSlot> places = openPlaces(shape, taken, unit.home);
        int forPending = places.size() - leaving.size();
        for (Piece piece : loose) {
            if (piece.isPending()) {
                board.move(piece, forPending-- > 0 ? places.removeFirst() : null);
            }
        }
        leaving.forEach(piece -> board.move(piece, places.removeFirst()));
    }

    /** Level by level, on occupied nodes first. */
    private static Deque<NodeSlot> openPlaces(Tally shape, Tally taken, Tally occupied) {
        record Place(NodeSlot node, int level) {}
        return shape.nodes().stream()
                .flatMap(node ->
                        IntStream.range(taken.on(node), shape.on(node)).mapToObj(level -> new Place(node, level)))
                .sorted(Comparator.comparing((Place place) -> occupied.on(place.node) == 0)
                        .thenComparingInt(Place::level))
                .map(Place::node)
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    private static Tally fixed(Unit unit, List<Piece> loose) {
        Tally fixed = Tally.of(unit.pods);
        loose.forEach(piece -> fixed.add(piece.node(), -1));
        return fixed;
    }
}
