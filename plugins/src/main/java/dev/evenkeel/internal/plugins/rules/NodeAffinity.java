package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.Optional;

/** {@code nodeSelector} and required node affinity. */
public final class NodeAffinity extends BuiltInRule {
    private static final Verdict MISMATCH = Verdict.refused("node(s) didn't match Pod's node affinity/selector");

    public NodeAffinity() {
        super(Filter.NODE_AFFINITY);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        PodSpec spec = pod.spec();
        if (spec.requiredNodeTerms() == null && spec.nodeSelector().equals(Selector.EVERYTHING)) {
            return Optional.empty();
        }
        return Optional.of(node -> spec.selects(node.node()) ? Verdict.ALLOWED : MISMATCH);
    }
}
