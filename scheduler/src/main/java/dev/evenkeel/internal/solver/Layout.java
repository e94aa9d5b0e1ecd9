package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.domain.solution.PlanningEntityCollectionProperty;
import ai.timefold.solver.core.api.domain.solution.PlanningScore;
import ai.timefold.solver.core.api.domain.solution.PlanningSolution;
import ai.timefold.solver.core.api.domain.solution.cloner.SolutionCloner;
import ai.timefold.solver.core.api.domain.valuerange.ValueRangeProvider;
import ai.timefold.solver.core.api.score.BendableScore;
import dev.evenkeel.internal.plan.Board;
import dev.evenkeel.internal.plan.Neighbourhood;
import dev.evenkeel.internal.plan.Standing;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A node for every piece. Timefold builds its calculators by class, so the board and the moves travel with the solution. */
@PlanningSolution(solutionCloner = Layout.Cloner.class)
public class Layout {

    /** Copies the assignments alone: every clone shares the one board. */
    public static final class Cloner implements SolutionCloner<Layout> {
        @Override
        public Layout cloneSolution(Layout original) {
            Layout clone = new Layout(
                    original.board,
                    original.neighbourhood,
                    original.stop,
                    original.assignments.stream()
                            .map(each -> new Assignment(each.getPiece(), each.getNode()))
                            .toList());
            clone.score = original.score;
            return clone;
        }
    }

    final Board board;
    final Neighbourhood neighbourhood;
    final BooleanSupplier stop;
    private final List<Assignment> assignments;
    private @Nullable BendableScore score;

    private Layout(Board board, Neighbourhood neighbourhood, BooleanSupplier stop, List<Assignment> assignments) {
        this.board = board;
        this.neighbourhood = neighbourhood;
        this.stop = stop;
        this.assignments = assignments;
    }

    static Layout of(Board board, Neighbourhood neighbourhood, BooleanSupplier stop) {
        return new Layout(
                board,
                neighbourhood,
                stop,
                board.pieces().stream()
                        .map(piece -> new Assignment(piece.id(), piece.node()))
                        .toList());
    }

    /** Timefold maximises, and a standing is a cost. */
    static BendableScore scoreOf(Standing standing) {
        long[] levels = Arrays.stream(standing.levels()).map(cost -> -cost).toArray();
        return BendableScore.of(
                Arrays.copyOf(levels, Standing.HARD_LEVELS),
                Arrays.copyOfRange(levels, Standing.HARD_LEVELS, levels.length));
    }

    /** Puts the pieces of this board, or of one rebuilt from it, where the assignments say. */
    void applyTo(Board target) {
        target.restore(assignments.stream()
                .map(Assignment::getNode)
                .mapToInt(node -> node == null ? -1 : node.index())
                .toArray());
    }

    @PlanningEntityCollectionProperty
    public List<Assignment> getAssignments() {
        return assignments;
    }

    @ValueRangeProvider
    public List<NodeSlot> getNodes() {
        return board.nodes();
    }

    @PlanningScore(bendableHardLevelsSize = Standing.HARD_LEVELS, bendableSoftLevelsSize = Standing.SOFT_LEVELS)
    public @Nullable BendableScore getScore() {
        return score;
    }

    public void setScore(@Nullable BendableScore score) {
        this.score = score;
    }
}
