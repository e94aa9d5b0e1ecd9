package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Context;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Taint;
import dev.evenkeel.internal.plugins.NodeSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Avoids nodes with {@code PreferNoSchedule} taints that the pod does not tolerate. */
public final class PreferredTaints extends PodPreference {

    /** As the scope of a count, so that templates with equal tolerations share one walk over the nodes. */
    private record Discouraging(PodSpec tolerant) implements Predicate<Node> {
        @Override
        public boolean test(Node node) {
            return untolerated(node) > 0;
        }

        int untolerated(Node node) {
            List<Taint> taints = node.taints();
            int count = 0;
            for (int i = 0; i < taints.size(); i++) {
                Taint taint = taints.get(i);
                if (taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE && !tolerant.tolerates(taint)) {
                    count++;
                }
            }
            return count;
        }
    }

    public PreferredTaints() {
        super("preferred-taints", 3);
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        Discouraging taints = new Discouraging(
                PodSpec.builder().tolerations(pod.spec().tolerations()).build());
        return NodeSet.where(context.cluster(), taints).isEmpty()
                ? Optional.empty()
                : Optional.of(node -> cost(taints.untolerated(node.node())));
    }
}
