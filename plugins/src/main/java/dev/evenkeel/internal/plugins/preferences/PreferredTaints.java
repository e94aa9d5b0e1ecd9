package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Context;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Taint;
import java.util.List;
import java.util.Optional;

/** Avoids nodes with {@code PreferNoSchedule} taints that the pod does not tolerate. */
public final class PreferredTaints extends PodPreference {
    public PreferredTaints() {
        super("preferred-taints", 3);
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        PodSpec spec = pod.spec();
        if (context.cluster().nodes().stream().allMatch(node -> untolerated(spec, node) == 0)) {
            return Optional.empty();
        }
        return Optional.of(node -> cost(untolerated(spec, node)));
    }

    private static int untolerated(PodSpec spec, NodeState node) {
        List<Taint> taints = node.node().taints();
        int count = 0;
        for (int i = 0; i < taints.size(); i++) {
            Taint taint = taints.get(i);
            if (taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE && !spec.tolerates(taint)) {
                count++;
            }
        }
        return count;
    }
}
