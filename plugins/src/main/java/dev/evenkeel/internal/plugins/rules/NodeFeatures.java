package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.Optional;
import java.util.Set;

/** A node must declare each feature that the pod's spec relies on. */
public final class NodeFeatures extends BuiltInRule {
    private static final Verdict LACKING = Verdict.refused("node(s) didn't match Pod's required features");

    public NodeFeatures() {
        super(Filter.NODE_FEATURES);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        Set<String> required = pod.spec().requiredFeatures();
        return required.isEmpty()
                ? Optional.empty()
                : Optional.of(node -> node.node().declaredFeatures().containsAll(required) ? Verdict.ALLOWED : LACKING);
    }
}
