package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.score.BendableScore;
import ai.timefold.solver.core.api.score.calculator.EasyScoreCalculator;

/** Scores a layout on a cluster built anew from the objects. Assertion mode holds the incremental score to it. */
public final class FromScratchScore implements EasyScoreCalculator<PlanSolution, BendableScore> {
    @Override
    public BendableScore calculateScore(PlanSolution layout) {
        return PlanSolution.scoreOf(layout.rebuiltPlan().cost());
    }
}
