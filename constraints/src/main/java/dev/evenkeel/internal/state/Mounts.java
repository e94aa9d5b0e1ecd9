package dev.evenkeel.internal.state;

import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodVolume;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which claims the counted pods mount. */
final class Mounts {
    private final Map<String, List<NodeSlot>> nodesOfUsers = new HashMap<>();
    private final List<Cluster.PlannedMount> planned = new ArrayList<>();

    /** Adds one pod, or removes one if {@code change} is -1. */
    void count(Pod pod, NodeSlot node, int change) {
        for (PodVolume volume : pod.spec().volumes()) {
            if (volume instanceof PodVolume.Claimed claimed) {
                String key = Meta.key(pod.namespace(), claimed.claimName());
                List<NodeSlot> nodes = nodesOfUsers.computeIfAbsent(key, unused -> new ArrayList<>(1));
                apply(nodes, node, change);
                if (nodes.isEmpty()) {
                    nodesOfUsers.remove(key);
                }
                if (pod.nodeName() == null) {
                    apply(planned, new Cluster.PlannedMount(pod.namespace(), claimed.claimName(), node), change);
                }
            }
        }
    }

    /** A pod whose node has been deleted holds nothing, though it may take a while to be collected. */
    int users(String namespace, String claimName) {
        int users = 0;
        for (NodeSlot node : nodesOfUsers.getOrDefault(Meta.key(namespace, claimName), List.of())) {
            users += node.present ? 1 : 0;
        }
        return users;
    }

    List<Cluster.PlannedMount> planned() {
        return Collections.unmodifiableList(planned);
    }

    private static <T> void apply(List<T> list, T item, int change) {
        if (change > 0) {
            list.add(item);
        } else {
            list.remove(item);
        }
    }
}
