package dev.evenkeel.api;

import java.util.List;

/** A node and what its pods hold. The view is live. */
public interface NodeState {
    Node node();

    int podCount();

    long requestedCpuMillis();

    long requestedMemoryBytes();

    /** In the units of {@link Resources}. */
    long requested(String resource);

    List<HostPort> hostPorts();

    /** In no particular order. Prefer {@link Cluster#count} to scanning them. */
    List<Pod> pods();
}
