package dev.evenkeel.api;

import java.util.List;

/**
 * A check's answer. Make refusals once, in {@link Rule#prepare}, not once per node.
 *
 * @param reasons each completes "3 ..." in a pod's message, as in "node(s) had no free port"; empty if allowed
 * @param curable whether removing pods from the node could lift the refusal
 */
public record Verdict(List<String> reasons, boolean curable) {
    public static final Verdict ALLOWED = new Verdict(List.of(), false);

    public Verdict {
        reasons = List.copyOf(reasons);
    }

    /** A refusal that no preemption can lift. */
    public static Verdict refused(String reason) {
        return new Verdict(List.of(reason), false);
    }

    /** A refusal caused by the pods that are there. */
    public static Verdict crowded(String reason) {
        return new Verdict(List.of(reason), true);
    }

    public boolean allowed() {
        return reasons.isEmpty();
    }
}
