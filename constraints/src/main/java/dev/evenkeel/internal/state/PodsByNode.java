package dev.evenkeel.internal.state;

import it.unimi.dsi.fastutil.objects.Object2IntLinkedOpenHashMap;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A number of pods on each of some nodes, in order of first mention. */
public final class PodsByNode {
    private final Object2IntLinkedOpenHashMap<NodeSlot> counts = new Object2IntLinkedOpenHashMap<>();
    private int total;

    /** Counts the pods where they are now. */
    public static PodsByNode of(Collection<Resident> residents) {
        PodsByNode layout = new PodsByNode();
        residents.forEach(resident -> layout.add(resident.node(), 1));
        return layout;
    }

    /** A null node counts nothing. */
    public void add(@Nullable NodeSlot node, int pods) {
        if (node != null && pods != 0) {
            total += pods;
            if (counts.addTo(node, pods) + pods == 0) {
                counts.removeInt(node);
            }
        }
    }

    public void addAll(PodsByNode other) {
        other.nodes().forEach(node -> add(node, other.on(node)));
    }

    public int on(NodeSlot node) {
        return counts.getInt(node);
    }

    public int[] countsOn(NodeSlot[] nodes) {
        return Arrays.stream(nodes).mapToInt(this::on).toArray();
    }

    public int total() {
        return total;
    }

    public Set<NodeSlot> nodes() {
        return counts.keySet();
    }

    @Override
    public String toString() {
        return counts.toString();
    }
}
