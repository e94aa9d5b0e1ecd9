package dev.evenkeel.internal.solver;

import ai.timefold.solver.core.api.domain.common.PlanningId;
import ai.timefold.solver.core.api.domain.entity.PlanningEntity;
import ai.timefold.solver.core.api.domain.variable.PlanningVariable;
import dev.evenkeel.internal.state.NodeSlot;
import org.jspecify.annotations.Nullable;

/** A piece's node, as Timefold sees it. */
@PlanningEntity
public class Assignment {
    private final Integer piece;
    private @Nullable NodeSlot node;

    Assignment(int piece, @Nullable NodeSlot node) {
        this.piece = piece;
        this.node = node;
    }

    @PlanningId
    public Integer getPiece() {
        return piece;
    }

    @PlanningVariable(allowsUnassigned = true)
    public @Nullable NodeSlot getNode() {
        return node;
    }

    public void setNode(@Nullable NodeSlot node) {
        this.node = node;
    }
}
