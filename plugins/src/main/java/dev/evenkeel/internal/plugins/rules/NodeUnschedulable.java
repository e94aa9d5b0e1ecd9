package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Taint;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.Optional;

/** A cordoned node takes only pods that tolerate the cordon. */
public final class NodeUnschedulable extends BuiltInRule {
    static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", Taint.Effect.NO_SCHEDULE);

    private static final Verdict CORDONED = Verdict.refused("node(s) were unschedulable");

    public NodeUnschedulable() {
        super(Filter.NODE_UNSCHEDULABLE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        return pod.spec().tolerates(CORDON)
                ? Optional.empty()
                : Optional.of(node -> node.node().unschedulable() ? CORDONED : Verdict.ALLOWED);
    }
}
