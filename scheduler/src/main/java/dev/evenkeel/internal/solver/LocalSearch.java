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
import dev.evenkeel.internal.plan.Board;
import dev.evenkeel.internal.plan.Contest;
import dev.evenkeel.internal.plan.Neighbourhood;
import dev.evenkeel.internal.plan.Standing;
import dev.evenkeel.internal.shape.Level;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One Timefold run, which settles the contest between workloads for room and for the move budget. */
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

    /** Leaves the board at the best layout found. */
    static void improve(
            Board board, Contest contest, long seed, boolean asserting, BooleanSupplier stop, Runnable improved) {
        Solver<Layout> solver =
                SolverFactory.<Layout>create(config(contest, seed, asserting)).buildSolver();
        solver.addEventListener(event -> improved.run());
        Neighbourhood neighbourhood = new Neighbourhood(board, contest);
        Layout start = Layout.of(board, random -> {
            if (stop.getAsBoolean() || contest.contenders() == 0) {
                solver.terminateEarly();
                return List.of();
            }
            return neighbourhood.propose(random);
        });
        solver.solve(start).board();
    }

    private static SolverConfig config(Contest contest, long seed, boolean asserting) {
        ScoreDirectorFactoryConfig score =
                new ScoreDirectorFactoryConfig().withIncrementalScoreCalculatorClass(IncrementalScore.class);
        if (asserting) {
            score.setAssertionScoreDirectorFactory(
                    new ScoreDirectorFactoryConfig().withEasyScoreCalculatorClass(FromScratchScore.class));
        }
        int patience = PATIENCE + PATIENCE_PER_CONTENDER * contest.contenders();
        LocalSearchPhaseConfig climbing = phase(
                new LocalSearchAcceptorConfig().withAcceptorTypeList(List.of(AcceptorType.HILL_CLIMBING)), patience);
        LocalSearchPhaseConfig annealing = phase(
                new LocalSearchAcceptorConfig().withSimulatedAnnealingStartingTemperature(temperature()),
                ANNEALING_PATIENCE_FACTOR * patience);
        return new SolverConfig()
                .withSolutionClass(Layout.class)
                .withEntityClasses(Assignment.class)
                .withEnvironmentMode(asserting ? EnvironmentMode.FULL_ASSERT : EnvironmentMode.NO_ASSERT)
                .withRandomSeed(seed)
                .withScoreDirectorFactory(score)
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
        long[] soft = new long[Standing.SOFT_LEVELS];
        soft[Level.NET_PEAK.ordinal()] = PEAK_TEMPERATURE;
        Arrays.fill(soft, Level.MOVES.ordinal(), soft.length, TIE_TEMPERATURE);
        return BendableScore.of(new long[Standing.HARD_LEVELS], soft).toString();
    }
}
