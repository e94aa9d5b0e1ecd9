package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.score.BendableScore;
import ai.timefold.solver.core.api.solver.Solver;
import ai.timefold.solver.core.api.solver.SolverFactory;
import ai.timefold.solver.core.config.heuristic.selector.move.factory.MoveIteratorFactoryConfig;
import ai.timefold.solver.core.config.localsearch.LocalSearchPhaseConfig;
import ai.timefold.solver.core.config.localsearch.decider.acceptor.AcceptorType;
import ai.timefold.solver.core.config.localsearch.decider.acceptor.LocalSearchAcceptorConfig;
import ai.timefold.solver.core.config.localsearch.decider.forager.LocalSearchForagerConfig;
import ai.timefold.solver.core.config.score.director.ScoreDirectorFactoryConfig;
import ai.timefold.solver.core.config.solver.EnvironmentMode;
import ai.timefold.solver.core.config.solver.SolverConfig;
import ai.timefold.solver.core.config.solver.termination.TerminationConfig;
import dev.evenkeel.internal.plan.Contention;
import dev.evenkeel.internal.plan.Neighbourhood;
import dev.evenkeel.internal.plan.PlanCost;
import dev.evenkeel.internal.plan.PlanState;
import dev.evenkeel.internal.rank.Level;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One Timefold run, which settles the contention among workloads for room and for the move budget. */
final class LocalSearch {
    /** Steps without a better plan before giving up. Counting steps, not time, keeps a seeded run repeatable. */
    private static final int PATIENCE = 20;

    private static final int PATIENCE_PER_CONTENDER = 4;

    /** Annealing takes more steps than climbing, since it accepts most of its first. */
    private static final int ANNEALING_PATIENCE_FACTOR = 6;

    /** In millionths: about the price of one move to a workload of twenty pods. */
    private static final long PEAK_TEMPERATURE = 50_000;

    /** So high that the levels below the peak hardly count. */
    private static final long TIE_TEMPERATURE = 1_000;

    private LocalSearch() {}

    /** Leaves the plan at the best layout found. */
    static void improve(
            PlanState plan, Contention contention, SolverConfig config, BooleanSupplier stop, Runnable improved) {
        Solver<PlanSolution> solver = SolverFactory.<PlanSolution>create(config).buildSolver();
        solver.addEventListener(event -> improved.run());
        Neighbourhood neighbourhood = new Neighbourhood(plan, contention);
        PlanSolution start = PlanSolution.of(plan, random -> {
            if (stop.getAsBoolean() || contention.contenders() == 0) {
                solver.terminateEarly();
                return List.of();
            }
            return neighbourhood.propose(random);
        });
        solver.solve(start).plan();
    }

    static SolverConfig config(Contention contention, long seed) {
        int patience = PATIENCE + PATIENCE_PER_CONTENDER * contention.contenders();
        LocalSearchPhaseConfig climbing = phase(
                new LocalSearchAcceptorConfig().withAcceptorTypeList(List.of(AcceptorType.HILL_CLIMBING)), patience);
        LocalSearchPhaseConfig annealing = phase(
                new LocalSearchAcceptorConfig().withSimulatedAnnealingStartingTemperature(temperature()),
                ANNEALING_PATIENCE_FACTOR * patience);
        return new SolverConfig()
                .withSolutionClass(PlanSolution.class)
                .withEntityClasses(PodEntity.class)
                .withEnvironmentMode(EnvironmentMode.NO_ASSERT)
                .withRandomSeed(seed)
                .withScoreDirectorFactory(
                        new ScoreDirectorFactoryConfig().withIncrementalScoreCalculatorClass(IncrementalScore.class))
                .withPhases(climbing, annealing);
    }

    private static LocalSearchPhaseConfig phase(LocalSearchAcceptorConfig acceptor, int patience) {
        return new LocalSearchPhaseConfig()
                .withMoveSelectorConfig(new MoveIteratorFactoryConfig().withMoveIteratorFactoryClass(Proposals.class))
                .withAcceptorConfig(acceptor)
                .withForagerConfig(new LocalSearchForagerConfig().withAcceptedCountLimit(1))
                .withTerminationConfig(new TerminationConfig().withUnimprovedStepCountLimit(patience));
    }

    /** Nothing above the peak is ever given up. The temperature falls as patience runs out, and is back at each gain. */
    private static String temperature() {
        long[] soft = new long[PlanCost.SOFT_LEVELS];
        soft[Level.NET_PEAK.ordinal()] = PEAK_TEMPERATURE;
        Arrays.fill(soft, Level.MOVES.ordinal(), soft.length, TIE_TEMPERATURE);
        return BendableScore.of(new long[PlanCost.HARD_LEVELS], soft).toString();
    }
}
