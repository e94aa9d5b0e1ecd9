package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Context;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Taint;
import dev.evenkeel.api.Toleration;
import dev.evenkeel.internal.plugins.NodeSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Avoids nodes with {@code PreferNoSchedule} taints that the pod does not tolerate. */
public final class PreferredTaints extends PodPreference {

    /** As the scope of a count, so that templates with equal tolerations share one walk over the nodes. */
    private record Discouraging(List<Toleration> tolerations) implements Predicate<Node> {
        @Override
        public boolean test(Node node) {
            return node.taints().stream()
                    .anyMatch(taint -> taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE
                            && tolerations.stream().noneMatch(toleration -> toleration.tolerates(taint)));
        }
    }

    public PreferredTaints() {
        super("preferred-taints", 3);
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        PodSpec spec = pod.spec();
        if (NodeSet.where(context.cluster(), new Discouraging(spec.tolerations()))
                .isEmpty()) {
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
