package dev.evenkeel.internal.bench.traffic;

import dev.evenkeel.internal.bench.cluster.Command;
import dev.evenkeel.internal.bench.cluster.LocalCluster;
import dev.evenkeel.internal.bench.cluster.Nodes;
import dev.evenkeel.internal.bench.cluster.PodRuntime;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;

/** A cluster of three zones of two nodes, joined by a bridge, that carries real connections. */
final class Rig implements PodRuntime, AutoCloseable {
    private static final String BRIDGE = "rig";
    private static final String SUBNET = "10.0.0.";

    final LocalCluster cluster;
    final List<NetworkNode> nodes = new ArrayList<>();

    Rig() {
        Isolation.requireOwnNamespace();
        Command.run("ip", "link", "set", "lo", "up").orThrow();
        Command.run("ip", "link", "add", BRIDGE, "up", "type", "bridge").orThrow();
        // A bridge otherwise takes a port's hardware address, which changes as nodes join.
        Command.run("ip", "link", "set", BRIDGE, "address", "02:00:00:00:00:01").orThrow();
        Command.run("ip", "address", "add", SUBNET + "1/24", "dev", BRIDGE).orThrow();
        cluster = LocalCluster.startOn(SUBNET + 1);
        for (Node node : Nodes.grid(3, 2)) {
            nodes.add(new NetworkNode(cluster, node, SUBNET + (11 + nodes.size()), BRIDGE));
        }
        cluster.kubelet().runPodsOn(this);
    }

    @Override
    public void start(Pod pod, String ip) {
        nodeOf(pod).startPod(pod.getMetadata().getName(), ip);
    }

    @Override
    public void stop(Pod pod, String ip) {
        nodeOf(pod).stopPod(ip);
    }

    private NetworkNode nodeOf(Pod pod) {
        return nodes.stream()
                .filter(node -> node.name.equals(pod.getSpec().getNodeName()))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        cluster.kubelet().turnOff();
        cluster.close();
    }
}
