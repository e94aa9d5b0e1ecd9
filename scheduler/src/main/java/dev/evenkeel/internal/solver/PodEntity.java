package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.domain.common.PlanningId;
import ai.timefold.solver.core.api.domain.entity.PlanningEntity;
import ai.timefold.solver.core.api.domain.variable.PlanningVariable;
import dev.evenkeel.internal.state.NodeSlot;
import org.jspecify.annotations.Nullable;

/** A pod's node, as Timefold sees it. */
@PlanningEntity
public class PodEntity {
    private final Integer pod;
    private @Nullable NodeSlot node;

    PodEntity(int pod, @Nullable NodeSlot node) {
        this.pod = pod;
        this.node = node;
    }

    @PlanningId
    public Integer getPod() {
        return pod;
    }

    @PlanningVariable(allowsUnassigned = true)
    public @Nullable NodeSlot getNode() {
        return node;
    }

    public void setNode(@Nullable NodeSlot node) {
        this.node = node;
    }
}
