package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.domain.solution.PlanningEntityCollectionProperty;
import ai.timefold.solver.core.api.domain.solution.PlanningScore;
import ai.timefold.solver.core.api.domain.solution.PlanningSolution;
import ai.timefold.solver.core.api.domain.solution.cloner.SolutionCloner;
import ai.timefold.solver.core.api.domain.valuerange.ValueRangeProvider;
import ai.timefold.solver.core.api.score.BendableScore;
import dev.evenkeel.internal.plan.PlanCost;
import dev.evenkeel.internal.plan.PlanState;
import dev.evenkeel.internal.plan.PodAssignment;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A node for every pod. Timefold builds its calculators by class, so the plan and the moves travel with the solution. */
@PlanningSolution(solutionCloner = PlanSolution.Cloner.class)
public class PlanSolution {
    /** An annotation needs a constant; a test holds it to {@link PlanCost#SOFT_LEVELS}. */
    static final int SOFT_LEVELS = 14;

    /** Copies the assignments alone: every clone shares the one plan. */
    public static final class Cloner implements SolutionCloner<PlanSolution> {
        @Override
        public PlanSolution cloneSolution(PlanSolution original) {
            PlanSolution clone = new PlanSolution(
                    original.shared,
                    original.assignments.stream()
                            .map(each -> new PodEntity(each.getPod(), each.getNode()))
                            .toList());
            clone.score = original.score;
            return clone;
        }
    }

    /** What all clones have in common. */
    private static final class Shared {
        final PlanState plan;
        final Function<RandomGenerator, List<PodAssignment>> proposer;

        @Nullable
        PlanSolution inPlan;

        Shared(PlanState plan, Function<RandomGenerator, List<PodAssignment>> proposer) {
            this.plan = plan;
            this.proposer = proposer;
        }
    }

    private final Shared shared;
    private final List<PodEntity> assignments;
    private @Nullable BendableScore score;

    private PlanSolution(Shared shared, List<PodEntity> assignments) {
        this.shared = shared;
        this.assignments = assignments;
    }

    static PlanSolution of(PlanState plan, Function<RandomGenerator, List<PodAssignment>> proposer) {
        return new PlanSolution(
                new Shared(plan, proposer),
                plan.pods().stream()
                        .map(pod -> new PodEntity(pod.id(), pod.node()))
                        .toList());
    }

    /** Timefold maximises, and a cost is a cost. */
    static BendableScore scoreOf(PlanCost cost) {
        long[] levels = Arrays.stream(cost.levels()).map(level -> -level).toArray();
        return BendableScore.of(
                Arrays.copyOf(levels, PlanCost.HARD_LEVELS),
                Arrays.copyOfRange(levels, PlanCost.HARD_LEVELS, levels.length));
    }

    /** The plan, with this layout on it. Timefold may have scored a clone on it meanwhile. */
    PlanState plan() {
        if (shared.inPlan != this) {
            shared.inPlan = this;
            applyTo(shared.plan);
        }
        return shared.plan;
    }

    List<PodAssignment> propose(RandomGenerator random) {
        plan();
        return shared.proposer.apply(random);
    }

    void applyTo(PlanState target) {
        target.restore(assignments.stream()
                .map(PodEntity::getNode)
                .mapToInt(node -> node == null ? -1 : node.index())
                .toArray());
    }

    @PlanningEntityCollectionProperty
    public List<PodEntity> getAssignments() {
        return assignments;
    }

    @ValueRangeProvider
    public List<NodeSlot> getNodes() {
        return shared.plan.nodes();
    }

    @PlanningScore(bendableHardLevelsSize = PlanCost.HARD_LEVELS, bendableSoftLevelsSize = SOFT_LEVELS)
    public @Nullable BendableScore getScore() {
        return score;
    }

    public void setScore(@Nullable BendableScore score) {
        this.score = score;
    }
}
