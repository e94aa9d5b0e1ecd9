package dev.evenkeel.internal.plan;

import java.util.List;

/**
 * An order in which pods can reach their nodes.
 *
 * @param stuck the pods that no step brings there
 * @param refusal what stood in the way last, if any is stuck
 */
record Sequence(List<Step> steps, List<PlannedPod> stuck, String refusal) {

    /** How the pods of a step get to their nodes. */
    enum Way {
        PLACE,
        REPLACE_THEN_EVICT,
        EVICT_THEN_REPLACE
    }

    record Step(Way way, List<PlannedPod> pods) {}
}
