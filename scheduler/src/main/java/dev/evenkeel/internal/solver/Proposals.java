package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.impl.heuristic.selector.move.factory.MoveIteratorFactory;
import ai.timefold.solver.core.impl.score.director.ScoreDirector;
import ai.timefold.solver.core.preview.api.domain.metamodel.PlanningSolutionMetaModel;
import ai.timefold.solver.core.preview.api.domain.metamodel.PlanningVariableMetaModel;
import ai.timefold.solver.core.preview.api.move.Move;
import ai.timefold.solver.core.preview.api.move.MutableSolutionView;
import dev.evenkeel.internal.plan.Position;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.Iterator;
import java.util.List;
import java.util.random.RandomGenerator;

/** Hands the neighbourhood's proposals to Timefold as moves. */
public final class Proposals implements MoveIteratorFactory<Layout, Move<Layout>> {
    private static final int TRIES_PER_STEP = 8;

    private static final PlanningVariableMetaModel<Layout, Assignment, NodeSlot> NODE = PlanningSolutionMetaModel.of(
                    Layout.class, Assignment.class)
            .genuineEntity(Assignment.class)
            .basicVariable("node", NodeSlot.class);

    private record Reassign(List<Assignment> assignments, List<Position> positions) implements Move<Layout> {
        @Override
        public void execute(MutableSolutionView<Layout> solution) {
            for (Position position : positions) {
                solution.changeVariable(NODE, assignments.get(position.piece().id()), position.node());
            }
        }

        @Override
        public String toString() {
            return positions.toString();
        }
    }

    @Override
    public long getSize(ScoreDirector<Layout> director) {
        return TRIES_PER_STEP + 1;
    }

    @Override
    public Iterator<Move<Layout>> createOriginalMoveIterator(ScoreDirector<Layout> director) {
        throw new UnsupportedOperationException("proposals are drawn at random");
    }

    /** A step's last move changes nothing. Without it, Timefold would take the best of the moves that it had rejected. */
    @Override
    public Iterator<Move<Layout>> createRandomMoveIterator(ScoreDirector<Layout> director, RandomGenerator random) {
        Layout layout = director.getWorkingSolution();
        return new Iterator<>() {
            private int triesLeft = TRIES_PER_STEP;

            @Override
            public boolean hasNext() {
                return triesLeft >= 0;
            }

            @Override
            public Move<Layout> next() {
                List<Position> positions = List.of();
                while (positions.isEmpty() && triesLeft-- > 0) {
                    positions = layout.propose(random);
                }
                return new Reassign(layout.getAssignments(), positions);
            }
        };
    }
}
