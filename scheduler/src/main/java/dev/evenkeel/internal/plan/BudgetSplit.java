package dev.evenkeel.internal.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Divides the move budget among units. What a unit gains is no smooth function of its moves: the third may be worthless
 * without the fourth. So this is a knapsack problem over each unit's offers, and is solved as one.
 */
final class BudgetSplit {
    /** What a unit can reach with so many moves. */
    private record Offer(Unit unit, int moves, Standing standing) {}

    /** One offer taken from each unit so far, last first. */
    private record Choice(
            Standing sum, @Nullable Offer last, @Nullable Choice earlier) {}

    private static final Comparator<Choice> BEST_FIRST = Comparator.comparing(Choice::sum);

    private final Board board;
    private final Reshaper reshaper;

    /** Other units' moves seldom change an offer, and the solver judges the result, so these may be stale. */
    private final Map<Unit, List<Offer>> offers = new HashMap<>();

    BudgetSplit(Board board) {
        this.board = board;
        this.reshaper = new Reshaper(board);
    }

    /** Has the unit's offers worked out again, in the room that there is then. */
    void forget(Unit unit) {
        offers.remove(unit);
    }

    /** How many moves each of these balanced units should make, out of those that the others leave. */
    Map<Unit, Integer> among(Collection<Unit> units) {
        int budget = board.options.maxMoves()
                - board.moves()
                + units.stream().mapToInt(Unit::moves).sum();
        Map<Integer, Choice> byMoves = Map.of(0, new Choice(new Standing(), null, null));
        for (Unit unit : units) {
            byMoves = extend(byMoves, offers.computeIfAbsent(unit, this::offersOf), budget);
        }
        Map<Unit, Integer> shares = new LinkedHashMap<>();
        for (Choice choice = byMoves.values().stream().min(BEST_FIRST).orElse(null);
                choice != null && choice.last != null;
                choice = choice.earlier) {
            shares.put(choice.last.unit, choice.last.moves);
        }
        return shares;
    }

    private static Map<Integer, Choice> extend(Map<Integer, Choice> byMoves, List<Offer> offers, int budget) {
        Map<Integer, Choice> extended = new TreeMap<>();
        byMoves.forEach((moves, choice) -> {
            for (Offer offer : offers) {
                if (moves + offer.moves <= budget) {
                    Standing sum = new Standing();
                    sum.add(choice.sum, 1);
                    sum.add(offer.standing, 1);
                    extended.merge(
                            moves + offer.moves, new Choice(sum, offer, choice), BinaryOperator.minBy(BEST_FIRST));
                }
            }
        });
        return extended;
    }

    /** From its best shape down to staying put, in longer steps where the moves are many. */
    private List<Offer> offersOf(Unit unit) {
        List<Position> before = Position.of(unit.pieces);
        List<Offer> found = new ArrayList<>();
        for (int most = board.options.maxMoves(); most >= 0; ) {
            board.sendHome(unit);
            reshaper.reshape(unit, most);
            int moves = unit.moves();
            found.add(new Offer(unit, moves, board.judge(unit)));
            most = Math.min(most, moves) - Math.max(1, moves / 8);
        }
        board.restore(before);
        return found;
    }
}
