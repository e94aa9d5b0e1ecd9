package dev.evenkeel.internal.plan;

import dev.evenkeel.internal.engine.Checks;
import dev.evenkeel.internal.shape.Scorer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The plan that the solver starts from: Pending pods as the scheduler would place them, then one workload at a time. */
public final class FirstPlan {
    private final Board board;
    private final Reshaper reshaper;

    public FirstPlan(Board board) {
        this.board = board;
        this.reshaper = new Reshaper(board);
    }

    /** Highest priority first, and again for as long as one pod's arrival lets another in. */
    public void placePending() {
        Scorer scorer = new Scorer(board.engine);
        List<Piece> waiting = board.pieces().stream()
                .filter(Piece::isPending)
                .sorted(Comparator.comparingInt(piece -> -Board.priority(piece)))
                .collect(Collectors.toCollection(ArrayList::new));
        do {
            Set<Checks> refused = new HashSet<>();
            for (Piece piece : waiting) {
                if (!refused.contains(piece.checks)) {
                    piece.preferred = scorer.decide(piece.resident).node();
                    board.move(piece, piece.preferred);
                }
                if (piece.preferred == null) {
                    refused.add(piece.checks);
                }
            }
        } while (waiting.removeIf(piece -> piece.preferred != null));
    }

    /** Gives each workload in turn its best shape, until {@code stop} says so. */
    public void reshapeEach(BooleanSupplier stop) {
        int[] before = board.layout();
        List<Unit> units = board.units.stream()
                .filter(unit -> unit.balanced && !unit.rank().flawless())
                .toList();
        for (Unit unit : board.options.maxMoves() == Integer.MAX_VALUE ? units : byGainPerMove(units, stop)) {
            if (!stop.getAsBoolean()) {
                reshape(unit);
            }
        }
        // Each shape is reachable after those before it, but together they may wait on each other.
        for (List<Piece> stuck = board.sequence().stuck();
                !stuck.isEmpty();
                stuck = board.sequence().stuck()) {
            List<Piece> changed = stuck.stream()
                    .flatMap(piece -> piece.unit.pieces.stream())
                    .filter(piece -> piece.node() != board.nodeAt(before[piece.id]))
                    .toList();
            if (changed.isEmpty()) {
                board.restore(before);
                return;
            }
            changed.forEach(piece -> board.move(piece, board.nodeAt(before[piece.id])));
        }
    }

    private void reshape(Unit unit) {
        List<Piece> pending = unit.pieces.stream().filter(Piece::isPending).toList();
        Standing before = board.familyStanding(unit);

        List<Position> positions = Position.of(unit.pieces);
        reshaper.reshape(unit, board.budgetFor(unit));
        if (unit.hotSpotFromGoingAhead() > 0) {
            // Alone on a node that the moves have yet to fill, a new pod would take that node's whole traffic.
            board.restore(positions);
            pending.forEach(piece -> piece.interchangeable = piece.node() == null);
            reshaper.reshape(unit, board.budgetFor(unit));
        }
        if (board.familyStanding(unit).compareTo(before) >= 0) {
            board.restore(positions);
        }
    }

    private List<Unit> byGainPerMove(List<Unit> units, BooleanSupplier stop) {
        Map<Unit, double[]> changePerMove = new LinkedHashMap<>();
        for (Unit unit : units) {
            long[] before = board.standing(unit).levels();
            board.tryOut(() -> {
                if (!stop.getAsBoolean()) {
                    reshaper.reshape(unit, board.options.maxMoves());
                }
                long[] after = board.standing(unit).levels();
                double moves = Math.max(1, unit.moves());
                changePerMove.put(
                        unit,
                        IntStream.range(0, after.length)
                                .mapToDouble(level -> (after[level] - before[level]) / moves)
                                .toArray());
            });
        }
        return changePerMove.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Arrays::compare))
                .map(Map.Entry::getKey)
                .toList();
    }
}
