package dev.evenkeel.internal.bench.solver;

import dev.evenkeel.internal.bench.synthetic.Group;
import dev.evenkeel.internal.bench.synthetic.Size;
import dev.evenkeel.internal.bench.synthetic.SyntheticCluster;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** One workload's eligible nodes and availability floor. */
record FloorLimits(BitSet eligible, int nodeLimit, int zoneLimit, BitSet zones, int zonesUsed) {
    /** For each served group, the limits that the fleet's layout gives it. */
    static List<FloorLimits> of(SyntheticCluster fleet) {
        Size[] free = fleet.free();
        return fleet.served().stream().map(group -> of(group, free)).toList();
    }

    private static FloorLimits of(Group group, Size[] free) {
        int replicas = group.replicas();
        int[] capacity = group.counts(free.length);
        Arrays.setAll(capacity, node -> capacity[node] + free[node].holds(group.size()));
        BitSet eligible = eligible(capacity, replicas);

        int perNode = Math.ceilDiv(replicas, eligible.cardinality());
        int[] zoneRoom = new int[SyntheticCluster.ZONES];
        BitSet zones = new BitSet();
        eligible.stream().map(SyntheticCluster::zoneOf).forEach(zone -> {
            zoneRoom[zone] += perNode;
            zones.set(zone);
        });
        int zoneLimit = 1;
        while (held(zoneRoom, zoneLimit) < replicas) {
            zoneLimit++;
        }
        int nodeLimit = 3 * (perNode + 1) <= replicas ? perNode + 1 : perNode;
        return new FloorLimits(eligible, nodeLimit, zoneLimit, zones, Math.min(replicas, zones.cardinality()));
    }

    /** The nodes with room for their share, which grows as others drop out; all with any room if under two remain. */
    private static BitSet eligible(int[] capacity, int replicas) {
        BitSet eligible = holding(capacity, 1);
        for (int share = 1; !eligible.isEmpty() && share < replicas / eligible.cardinality(); ) {
            share = replicas / eligible.cardinality();
            eligible = holding(capacity, share);
        }
        return eligible.cardinality() < 2 ? holding(capacity, 1) : eligible;
    }

    private static BitSet holding(int[] capacity, int pods) {
        BitSet nodes = new BitSet();
        for (int node = 0; node < capacity.length; node++) {
            nodes.set(node, capacity[node] >= pods);
        }
        return nodes;
    }

    private static int held(int[] zoneRoom, int zoneLimit) {
        return Arrays.stream(zoneRoom).map(room -> Math.min(room, zoneLimit)).sum();
    }
}
