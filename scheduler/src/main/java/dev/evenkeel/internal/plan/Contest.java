package dev.evenkeel.internal.plan;

import dev.evenkeel.internal.engine.Checks;
import dev.evenkeel.internal.shape.Level;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Which units the others have kept from their best, through room, a shared Service or the move budget. */
public final class Contest {
    private final Board board;
    private final Map<Unit, Standing> ideals = new LinkedHashMap<>();

    /** Works out, for each unit that may have been held back, how well it could do with every other piece out of its way. */
    public Contest(Board board, BooleanSupplier stop) {
        this.board = board;
        Map<Unit, List<Position>> suspects = new LinkedHashMap<>();
        for (Unit unit : board.units) {
            boolean unplaced = board.standing(unit).get(Level.UNPLACED) > 0;
            if (unit.pieces.isEmpty()
                    || (!unplaced && (!unit.balanced || unit.rank().flawless()))) {
                continue;
            }
            if (unit.balanced
                    && (unit.family.size() > 1 || unit.interchangeable().size() < unit.pieces.size())) {
                // Its best depends on pods that no shape accounts for, so nothing short of perfect proves it.
                ideals.put(unit, new Standing());
            } else if (unplaced || unit.cramped || unit.metRefusal || board.isBudgeted()) {
                suspects.put(unit, Position.of(unit.pieces));
            }
        }
        if (!suspects.isEmpty()) {
            board.tryOut(() -> {
                board.pieces().forEach(piece -> board.move(piece, null));
                suspects.forEach((unit, positions) ->
                        ideals.put(unit, stop.getAsBoolean() ? new Standing() : alone(unit, positions)));
            });
        }
    }

    /** How many units are short of their ideal on the board as it is. With none, no plan is better. */
    public int contenders() {
        return heldBack().size();
    }

    List<Unit> heldBack() {
        return ideals.entrySet().stream()
                .filter(ideal -> board.standing(ideal.getKey()).compareThrough(Level.MOVES, ideal.getValue()) > 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    private Standing alone(Unit unit, List<Position> positions) {
        board.restore(positions);
        if (unit.balanced) {
            new Reshaper(board).reshape(unit, board.options.maxMoves());
        }
        Set<Checks> refused = new HashSet<>();
        for (Piece piece : unit.pieces) {
            if (piece.node() == null && !refused.contains(piece.checks)) {
                board.move(piece, piece.checks.best(board.nodes(), node -> true));
                if (piece.node() == null) {
                    refused.add(piece.checks);
                }
            }
        }
        Standing ideal = board.judge(unit);
        unit.pieces.forEach(piece -> board.move(piece, null));
        return ideal;
    }
}
