package dev.evenkeel.internal.state;

import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodVolume;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Which claims the counted pods mount. */
final class Mounts {
    private final Object2IntOpenHashMap<String> users = new Object2IntOpenHashMap<>();
    private final List<Cluster.PlannedMount> planned = new ArrayList<>();

    /** Adds one pod, or removes one if {@code change} is -1. */
    void count(Pod pod, NodeSlot node, int change) {
        for (PodVolume volume : pod.spec().volumes()) {
            if (volume instanceof PodVolume.Claimed claimed) {
                String key = Meta.key(pod.namespace(), claimed.claimName());
                if (users.addTo(key, change) + change == 0) {
                    users.removeInt(key);
                }
                if (pod.nodeName() == null) {
                    plan(new Cluster.PlannedMount(pod.namespace(), claimed.claimName(), node), change);
                }
            }
        }
    }

    int users(String namespace, String claimName) {
        return users.getInt(Meta.key(namespace, claimName));
    }

    List<Cluster.PlannedMount> planned() {
        return Collections.unmodifiableList(planned);
    }

    private void plan(Cluster.PlannedMount mount, int change) {
        if (change > 0) {
            planned.add(mount);
        } else {
            planned.remove(mount);
        }
    }
}
