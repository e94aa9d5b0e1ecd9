package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.Optional;

/** The pod must tolerate each of the node's {@code NoSchedule} and {@code NoExecute} taints. */
public final class Taints extends BuiltInRule {
    private static final Verdict UNTOLERATED = Verdict.refused("node(s) had untolerated taint(s)");

    public Taints() {
        super(Filter.TAINTS);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        PodSpec spec = pod.spec();
        return Optional.of(node -> spec.toleratesTaintsOf(node.node()) ? Verdict.ALLOWED : UNTOLERATED);
    }
}
