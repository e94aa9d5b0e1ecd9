package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.solver.Solver;
import ai.timefold.solver.core.api.solver.SolverFactory;
import ai.timefold.solver.core.config.heuristic.selector.move.factory.MoveIteratorFactoryConfig;
import ai.timefold.solver.core.config.localsearch.LocalSearchPhaseConfig;
import ai.timefold.solver.core.config.localsearch.decider.acceptor.LocalSearchAcceptorConfig;
import ai.timefold.solver.core.config.localsearch.decider.forager.LocalSearchForagerConfig;
import ai.timefold.solver.core.config.score.director.ScoreDirectorFactoryConfig;
import ai.timefold.solver.core.config.solver.EnvironmentMode;
import ai.timefold.solver.core.config.solver.SolverConfig;
import ai.timefold.solver.core.config.solver.termination.TerminationConfig;
import dev.evenkeel.internal.plan.Board;
import dev.evenkeel.internal.plan.Contest;
import dev.evenkeel.internal.plan.Neighbourhood;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One Timefold run, which settles the contest between workloads for room and for the move budget. */
final class LocalSearch {
    private static final int LATE_ACCEPTANCE_STEPS = 10;

    /** Steps without a better plan before giving up. Counting steps, not time, keeps a seeded run repeatable. */
    private static final int PATIENCE = 60;

    private static final int PATIENCE_PER_CONTENDER = 15;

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
        LocalSearchPhaseConfig search = new LocalSearchPhaseConfig()
                .withMoveSelectorConfig(new MoveIteratorFactoryConfig().withMoveIteratorFactoryClass(Proposals.class))
                .withAcceptorConfig(new LocalSearchAcceptorConfig().withLateAcceptanceSize(LATE_ACCEPTANCE_STEPS))
                .withForagerConfig(new LocalSearchForagerConfig().withAcceptedCountLimit(1))
                .withTerminationConfig(new TerminationConfig()
                        .withUnimprovedStepCountLimit(PATIENCE + PATIENCE_PER_CONTENDER * contest.contenders()));
        return new SolverConfig()
                .withSolutionClass(Layout.class)
                .withEntityClasses(Assignment.class)
                .withEnvironmentMode(asserting ? EnvironmentMode.FULL_ASSERT : EnvironmentMode.NO_ASSERT)
                .withRandomSeed(seed)
                .withScoreDirectorFactory(score)
                .withPhases(search);
    }
}
