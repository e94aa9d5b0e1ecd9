package dev.evenkeel.internal.state;

import dev.evenkeel.api.Counts;
import dev.evenkeel.api.NodeState;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Arrays;

/**
 * Pods per domain. A count changes by one at a time, so a histogram of the counts keeps the minimum and the maximum
 * exact in constant time. Storage is sparse, because most workloads touch few of a large cluster's nodes.
 */
final class Counter implements Counts {
    private final Partition partition;
    private final Int2IntOpenHashMap podsIn = new Int2IntOpenHashMap(4);
    private int[] domainsWith = new int[4];
    private int total;
    private int min;
    private int max;

    Counter(Partition partition) {
        this.partition = partition;
        domainsWith[0] = partition.domains();
    }

    /** Adds one pod, or removes one if {@code change} is -1. */
    void add(NodeSlot node, int change) {
        if (!partition.covers(node)) {
            return;
        }
        int domain = partition.domainOf(node);
        int before = podsIn.addTo(domain, change);
        int after = before + change;
        if (after == 0) {
            podsIn.remove(domain);
        } else if (after == domainsWith.length) {
            domainsWith = Arrays.copyOf(domainsWith, 2 * after);
        }
        total += change;
        domainsWith[before]--;
        domainsWith[after]++;
        boolean vacated = domainsWith[before] == 0;
        if (after < min || (vacated && before == min)) {
            min = after;
        }
        if (after > max || (vacated && before == max)) {
            max = after;
        }
    }

    @Override
    public int at(NodeState node) {
        return total == 0 ? 0 : podsIn.get(partition.domainOf((NodeSlot) node));
    }

    @Override
    public boolean covers(NodeState node) {
        return partition.covers((NodeSlot) node);
    }

    @Override
    public boolean isolates(NodeState node) {
        return partition.isolates((NodeSlot) node);
    }

    @Override
    public int total() {
        return total;
    }

    @Override
    public int domains() {
        return partition.domains();
    }

    @Override
    public int min() {
        return min;
    }

    @Override
    public int max() {
        return max;
    }
}
