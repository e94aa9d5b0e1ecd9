package dev.evenkeel.internal.solver;

import dev.evenkeel.internal.plan.Contention;
import dev.evenkeel.internal.plan.PlanSolver;
import dev.evenkeel.internal.plan.PlanState;
import java.util.function.BooleanSupplier;

/** Names none of Timefold's classes, so that they load only once a plan has contention. */
public enum TimefoldSolver implements PlanSolver {
    DEFAULT,
    /** Checks every score against one computed from scratch. Very slow. */
    ASSERTING;

    @Override
    public void improve(PlanState plan, Contention contention, long seed, BooleanSupplier stop, Runnable improved) {
        LocalSearch.improve(plan, contention, seed, this == ASSERTING, stop, improved);
    }
}
