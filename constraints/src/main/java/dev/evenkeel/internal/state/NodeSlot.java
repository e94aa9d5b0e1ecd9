package dev.evenkeel.internal.state;

import dev.evenkeel.api.HostPort;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Resources;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A node and the totals of its pods. The slot of an absent node lasts as long as pods name it. */
public final class NodeSlot implements NodeState {
    private final List<Resident> residents = new ArrayList<>();
    private final List<HostPort> hostPorts = new ArrayList<>();
    private final List<HostPort> hostPortsView = Collections.unmodifiableList(hostPorts);
    private final Object2LongOpenHashMap<String> otherRequests = new Object2LongOpenHashMap<>(0);
    private long cpuMillis;
    private long memoryBytes;

    Node node;
    boolean present;
    boolean leaving;
    int index = -1;
    int zone = -1;

    NodeSlot(String name) {
        this.node = Node.of(name, Map.of(), Resources.NONE);
    }

    @Override
    public Node node() {
        return node;
    }

    public String name() {
        return node.name();
    }

    /** Whether its pods are on their way out. */
    public boolean leaving() {
        return leaving;
    }

    /** False if pods name this node but the cluster does not have it. */
    public boolean present() {
        return present;
    }

    /** The position in {@link ClusterState#nodes()}, valid until the state's epoch changes; -1 if absent. */
    public int index() {
        return index;
    }

    /** The position of the node's zone in {@link ClusterState#zones()}, valid as long as {@link #index()}. */
    public int zone() {
        return zone;
    }

    /** Placing or lifting a pod reorders this list: copy it first. */
    public List<Resident> residents() {
        return Collections.unmodifiableList(residents);
    }

    @Override
    public int podCount() {
        return residents.size();
    }

    @Override
    public long requestedCpuMillis() {
        return cpuMillis;
    }

    @Override
    public long requestedMemoryBytes() {
        return memoryBytes;
    }

    @Override
    public long requested(String resource) {
        return switch (resource) {
            case Resources.CPU -> cpuMillis;
            case Resources.MEMORY -> memoryBytes;
            default -> otherRequests.getLong(resource);
        };
    }

    @Override
    public List<HostPort> hostPorts() {
        return hostPortsView;
    }

    @Override
    public List<Pod> pods() {
        return residents.stream().map(Resident::pod).toList();
    }

    void add(Resident resident) {
        resident.indexOnNode = residents.size();
        residents.add(resident);
        hostPorts.addAll(resident.pod.spec().hostPorts());
        charge(resident.pod.spec().requests(), 1);
    }

    void remove(Resident resident) {
        Resident last = residents.removeLast();
        if (last != resident) {
            residents.set(resident.indexOnNode, last);
            last.indexOnNode = resident.indexOnNode;
        }
        resident.pod.spec().hostPorts().forEach(hostPorts::remove);
        charge(resident.pod.spec().requests(), -1);
    }

    private void charge(Resources requests, int sign) {
        cpuMillis += sign * requests.cpuMillis();
        memoryBytes += sign * requests.memoryBytes();
        int common = Long.signum(requests.cpuMillis()) + Long.signum(requests.memoryBytes());
        if (requests.amounts().size() > common) {
            requests.amounts().forEach((resource, amount) -> otherRequests.addTo(resource, sign * amount));
        }
    }

    @Override
    public String toString() {
        return name();
    }
}
