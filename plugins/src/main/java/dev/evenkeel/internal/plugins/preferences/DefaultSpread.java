package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Context;
import dev.evenkeel.api.Counts;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Preference;
import java.util.Optional;

/** Keeps a pod that has no spread constraints away from its siblings: by zone first, then by node. */
public final class DefaultSpread implements Preference {
    /** More than a node has pods, so that one pod in the zone outweighs any number on the node. */
    private static final long PER_POD_IN_ZONE = 10_000;

    @Override
    public String name() {
        return "default-spread";
    }

    @Override
    public Tier tier() {
        return Tier.SPREAD;
    }

    @Override
    public Optional<Cost> prepare(Pod pod, Context context) {
        if (!pod.spec().spreadConstraints().isEmpty()) {
            return Optional.empty();
        }
        return context.siblings().map(siblings -> {
            Counts inZone = context.cluster().count(siblings, Node.BY_ZONE);
            Counts onNode = context.cluster().count(siblings, Node.BY_NAME);
            return node -> PER_POD_IN_ZONE * inZone.at(node) + onNode.at(node);
        });
    }
}
