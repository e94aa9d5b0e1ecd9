package dev.evenkeel.internal.solver;

import static java.util.Objects.requireNonNull;

import ai.timefold.solver.core.api.score.BendableScore;
import ai.timefold.solver.core.api.score.calculator.IncrementalScoreCalculator;
import dev.evenkeel.internal.plan.Board;
import org.jspecify.annotations.Nullable;

/** Mirrors each change on the board, whose counts and rules are the scheduler's own. */
public final class IncrementalScore implements IncrementalScoreCalculator<Layout, BendableScore> {
    private @Nullable Layout layout;

    @Override
    public void resetWorkingSolution(Layout layout) {
        this.layout = layout;
    }

    @Override
    public void beforeVariableChanged(Object entity, String variableName) {
        // The board knows where the piece was.
    }

    @Override
    public void afterVariableChanged(Object entity, String variableName) {
        Assignment assignment = (Assignment) entity;
        board().move(board().pieces().get(assignment.getPiece()), assignment.getNode());
    }

    @Override
    public BendableScore calculateScore() {
        return Layout.scoreOf(board().standing());
    }

    private Board board() {
        return requireNonNull(layout).board();
    }
}
