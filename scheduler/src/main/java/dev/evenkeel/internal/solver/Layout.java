package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.domain.solution.PlanningEntityCollectionProperty;
import ai.timefold.solver.core.api.domain.solution.PlanningScore;
import ai.timefold.solver.core.api.domain.solution.PlanningSolution;
import ai.timefold.solver.core.api.domain.solution.cloner.SolutionCloner;
import ai.timefold.solver.core.api.domain.valuerange.ValueRangeProvider;
import ai.timefold.solver.core.api.score.BendableScore;
import dev.evenkeel.internal.plan.Board;
import dev.evenkeel.internal.plan.Position;
import dev.evenkeel.internal.plan.Standing;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A node for every piece. Timefold builds its calculators by class, so the board and the moves travel with the solution. */
@PlanningSolution(solutionCloner = Layout.Cloner.class)
public class Layout {

    /** Copies the assignments alone: every clone shares the one board. */
    public static final class Cloner implements SolutionCloner<Layout> {
        @Override
        public Layout cloneSolution(Layout original) {
            Layout clone = new Layout(
                    original.shared,
                    original.assignments.stream()
                            .map(each -> new Assignment(each.getPiece(), each.getNode()))
                            .toList());
            clone.score = original.score;
            return clone;
        }
    }

    /** What all clones have in common. */
    private static final class Shared {
        final Board board;
        final Function<RandomGenerator, List<Position>> proposer;

        @Nullable
        Layout onBoard;

        Shared(Board board, Function<RandomGenerator, List<Position>> proposer) {
            this.board = board;
            this.proposer = proposer;
        }
    }

    private final Shared shared;
    private final List<Assignment> assignments;
    private @Nullable BendableScore score;

    private Layout(Shared shared, List<Assignment> assignments) {
        this.shared = shared;
        this.assignments = assignments;
    }

    static Layout of(Board board, Function<RandomGenerator, List<Position>> proposer) {
        return new Layout(
                new Shared(board, proposer),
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

    /** The board, with this layout on it. Timefold may have scored a clone on it meanwhile. */
    Board board() {
        if (shared.onBoard != this) {
            shared.onBoard = this;
            applyTo(shared.board);
        }
        return shared.board;
    }

    /** This layout on a board that is built anew. */
    Board rebuiltBoard() {
        Board fresh = shared.board.rebuilt();
        applyTo(fresh);
        return fresh;
    }

    List<Position> propose(RandomGenerator random) {
        board();
        return shared.proposer.apply(random);
    }

    private void applyTo(Board target) {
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
        return shared.board.nodes();
    }

    @PlanningScore(bendableHardLevelsSize = Standing.HARD_LEVELS, bendableSoftLevelsSize = Standing.SOFT_LEVELS)
    public @Nullable BendableScore getScore() {
        return score;
    }

    public void setScore(@Nullable BendableScore score) {
        this.score = score;
    }
}
