package dev.evenkeel.internal.solver;

import static java.util.Objects.requireNonNull;

import ai.timefold.solver.core.api.score.BendableScore;
import ai.timefold.solver.core.api.score.calculator.IncrementalScoreCalculator;
import dev.evenkeel.internal.plan.PlanState;
import org.jspecify.annotations.Nullable;

/** Mirrors each change on the plan, whose counts and rules are the scheduler's own. */
public final class IncrementalScore implements IncrementalScoreCalculator<PlanSolution, BendableScore> {
    private @Nullable PlanSolution layout;

    @Override
    public void resetWorkingSolution(PlanSolution layout) {
        this.layout = layout;
    }

    @Override
    public void beforeVariableChanged(Object entity, String variableName) {
        // The plan knows where the pod was.
    }

    @Override
    public void afterVariableChanged(Object entity, String variableName) {
        PodEntity assignment = (PodEntity) entity;
        plan().move(plan().pods().get(assignment.getPod()), assignment.getNode());
    }

    @Override
    public BendableScore calculateScore() {
        return PlanSolution.scoreOf(plan().cost());
    }

    private PlanState plan() {
        return requireNonNull(layout).plan();
    }
}
