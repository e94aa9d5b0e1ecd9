package dev.evenkeel.internal.bench.synthetic;

import java.util.List;

/**
 * A Deployment and its running pods.
 *
 * @param served whether a Local Service selects it; otherwise it is background load that no plan may move
 * @param hosts by pod, the index of its node
 */
public record Group(String name, Size size, boolean served, List<Integer> hosts) {
    public Group {
        hosts = List.copyOf(hosts);
    }

    public int replicas() {
        return hosts.size();
    }

    public static String podName(String group, int pod) {
        return group + "-" + pod;
    }

    /** By node index, the pods there. */
    public int[] counts(int nodes) {
        int[] counts = new int[nodes];
        hosts.forEach(host -> counts[host]++);
        return counts;
    }

    public Group on(List<Integer> otherHosts) {
        return new Group(name, size, served, otherHosts);
    }
}
