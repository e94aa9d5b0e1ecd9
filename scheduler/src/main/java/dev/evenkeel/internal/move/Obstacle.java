package dev.evenkeel.internal.move;

/** Why a pod is not moved, and what would allow it. */
public record Obstacle(Kind kind, String reason, String fix) {

    /** The sorts of obstacle that callers treat differently. */
    public enum Kind {
        OWNER,
        OPT_OUT,
        ROLLOUT,
        STORAGE,
        SELECTOR,
        DISRUPTION_BUDGET,
        DRAIN,
        RULE,
        MOVE_BUDGET
    }
}
