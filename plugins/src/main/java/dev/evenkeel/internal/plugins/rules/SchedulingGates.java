package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.List;
import java.util.Optional;

/** A gated pod goes nowhere until its gates are removed. */
public final class SchedulingGates extends BuiltInRule {
    /** This one waits for the very decision that the rules are asked about. */
    private static final String OWN_GATE = "evenkeel.dev/steering";

    public SchedulingGates() {
        super(Filter.SCHEDULING_GATES);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        List<String> gates = pod.spec().schedulingGates().stream()
                .filter(gate -> !gate.equals(OWN_GATE))
                .toList();
        return gates.isEmpty()
                ? Optional.empty()
                : everywhere(Verdict.refused("waiting for scheduling gates: [" + String.join(" ", gates) + "]"));
    }
}
