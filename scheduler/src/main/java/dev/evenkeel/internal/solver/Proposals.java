package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.impl.heuristic.selector.move.factory.MoveIteratorFactory;
import ai.timefold.solver.core.impl.score.director.ScoreDirector;
import ai.timefold.solver.core.preview.api.domain.metamodel.PlanningSolutionMetaModel;
import ai.timefold.solver.core.preview.api.domain.metamodel.PlanningVariableMetaModel;
import ai.timefold.solver.core.preview.api.move.Move;
import ai.timefold.solver.core.preview.api.move.MutableSolutionView;
import dev.evenkeel.internal.plan.PodAssignment;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.Iterator;
import java.util.List;
import java.util.random.RandomGenerator;

/** Hands the neighbourhood's proposals to Timefold as moves. */
public final class Proposals implements MoveIteratorFactory<PlanSolution, Move<PlanSolution>> {
    private static final int TRIES_PER_STEP = 8;

    private static final PlanningVariableMetaModel<PlanSolution, PodEntity, NodeSlot> NODE =
            PlanningSolutionMetaModel.of(PlanSolution.class, PodEntity.class)
                    .genuineEntity(PodEntity.class)
                    .basicVariable("node", NodeSlot.class);

    private record Reassign(List<PodEntity> assignments, List<PodAssignment> positions) implements Move<PlanSolution> {
        @Override
        public void execute(MutableSolutionView<PlanSolution> solution) {
            for (PodAssignment position : positions) {
                solution.changeVariable(NODE, assignments.get(position.pod().id()), position.node());
            }
        }

        @Override
        public String toString() {
            return positions.toString();
        }
    }

    @Override
    public long getSize(ScoreDirector<PlanSolution> director) {
        return TRIES_PER_STEP + 1;
    }

    @Override
    public Iterator<Move<PlanSolution>> createOriginalMoveIterator(ScoreDirector<PlanSolution> director) {
        throw new UnsupportedOperationException("proposals are drawn at random");
    }

    /** A step's last move changes nothing. Without it, Timefold would take the best of the moves that it had rejected. */
    @Override
    public Iterator<Move<PlanSolution>> createRandomMoveIterator(
            ScoreDirector<PlanSolution> director, RandomGenerator random) {
        PlanSolution layout = director.getWorkingSolution();
        return new Iterator<>() {
            private int triesLeft = TRIES_PER_STEP;

            @Override
            public boolean hasNext() {
                return triesLeft >= 0;
            }

            @Override
            public Move<PlanSolution> next() {
                List<PodAssignment> positions = List.of();
                while (positions.isEmpty() && triesLeft-- > 0) {
                    positions = layout.propose(random);
                }
                return new Reassign(layout.getAssignments(), positions);
            }
        };
    }
}
