package dev.evenkeel.internal.bench.synthetic;

import java.util.List;

/** Nodes, dealt in turn to three zones, and the pods on them. */
public record SyntheticCluster(List<Size> nodes, List<Group> groups) {
    public static final int ZONES = 3;

    public static String nodeName(int node) {
        return "node-" + node;
    }

    public static int zoneOf(int node) {
        return node % ZONES;
    }

    public List<Group> served() {
        return groups.stream().filter(Group::served).toList();
    }

    public int pods() {
        return groups.stream().mapToInt(Group::replicas).sum();
    }

    /** By node index, the room that all pods leave. */
    public Size[] free() {
        return freeBeside(groups);
    }

    /** By node index, the room that the pods which cannot move leave. */
    public Size[] freeOfBackground() {
        return freeBeside(groups.stream().filter(group -> !group.served()).toList());
    }

    private Size[] freeBeside(List<Group> present) {
        Size[] free = nodes.toArray(Size[]::new);
        present.forEach(group -> group.hosts().forEach(host -> free[host] = free[host].minus(group.size())));
        return free;
    }
}
