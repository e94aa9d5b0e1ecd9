package dev.evenkeel.internal.testing;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.PlacementPolicy;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The ranking written out again from its definition, with an exhaustive search. It shares no code with the product.
 *
 * @param zoneOf each node's zone
 * @param capacity the most pods that each node holds
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Oracle(int[] zoneOf, int[] capacity, String split, int replicas) {
    public static final List<String> SPLITS =
            List.of("per-node", "per-zone", "per-zone-pod", "per-pod", "single-node", "node-local", "zone-local");

    /** Up to {@code maxNodes} nodes in up to three zones, numbered in zone order. */
    public static int[] randomZones(Random random, int maxNodes) {
        int zones = 1 + random.nextInt(3);
        int nodes = zones + random.nextInt(maxNodes - zones + 1);
        return IntStream.range(0, nodes)
                .map(node -> node < zones ? node : random.nextInt(zones))
                .sorted()
                .toArray();
    }

    public Sketch nodesAndService(String app) {
        Sketch sketch = new Sketch().service(app, split);
        IntStream.range(0, zoneOf.length).forEach(node -> sketch.node("z" + zoneOf[node], capacity[node]));
        // Without a policy, pods behind such a Service are not balanced.
        return split.equals("per-pod")
                ? sketch.add(PlacementPolicy.of(Meta.of(Sketch.NAMESPACE, app), Sketch.selecting(app)))
                : sketch;
    }

    public double peak(int[] pods) {
        double[] traffic = trafficByNode(pods);
        double hottest = 0;
        for (int node = 0; node < pods.length; node++) {
            if (pods[node] > 0) {
                hottest = Math.max(hottest, traffic[node] / pods[node]);
            }
        }
        return hottest * replicas;
    }

    /** Each node's share of the connections. */
    private double[] trafficByNode(int[] pods) {
        if (split.endsWith("-local")) {
            return trafficFromCallers(pods);
        }
        int[] podsIn = byZone(pods);
        int[] nodesIn = byZone(Arrays.stream(pods).map(Integer::signum).toArray());
        int nodes = Arrays.stream(nodesIn).sum();
        long zones = Arrays.stream(podsIn).filter(count -> count > 0).count();
        double[] traffic = new double[pods.length];
        Arrays.setAll(traffic, node -> switch (split) {
            case "per-node" -> 1.0 / nodes;
            case "per-zone" -> 1.0 / zones / nodesIn[zoneOf[node]];
            case "per-zone-pod" -> 1.0 / zones * pods[node] / podsIn[zoneOf[node]];
            case "per-pod" -> (double) pods[node] / replicas;
            // Any node may be the one that announces the address.
            case "single-node" -> 1;
            default -> throw new IllegalArgumentException(split);
        });
        return traffic;
    }

    /** Every node calls equally, and uses the nearest pods that the split prefers: its own, its zone's, or all. */
    private double[] trafficFromCallers(int[] pods) {
        int[] podsIn = byZone(pods);
        double[] traffic = new double[pods.length];
        for (int caller = 0; caller < pods.length; caller++) {
            int zone = zoneOf[caller];
            for (int node = 0; node < pods.length; node++) {
                double part;
                if (split.equals("node-local") && pods[caller] > 0) {
                    part = node == caller ? 1 : 0;
                } else if (podsIn[zone] > 0) {
                    part = zoneOf[node] == zone ? (double) pods[node] / podsIn[zone] : 0;
                } else {
                    part = (double) pods[node] / replicas;
                }
                traffic[node] += part / pods.length;
            }
        }
        return traffic;
    }

    public int nodeLimit() {
        int plain = Math.ceilDiv(replicas, zoneOf.length);
        return plain + 1 <= replicas / 3.0 ? plain + 1 : plain;
    }

    public int zoneLimit() {
        return Arrays.stream(plainSpread()).max().orElseThrow();
    }

    /** Lines 4 to 7 of the ranking: hot spot, the floor's three shortfalls, net peak, moves, fullest node, fullest zone. */
    public long[] rank(int[] home, int[] pods, double moveCost) {
        int[] podsIn = byZone(pods);
        int zoneLimit = split.endsWith("-local") ? replicas : zoneLimit();
        int nodeLimit = nodeLimit();
        long used = Arrays.stream(plainSpread()).filter(count -> count > 0).count();
        int moves = IntStream.range(0, pods.length)
                .map(node -> Math.max(0, home[node] - pods[node]))
                .sum();
        double peak = split.equals("single-node") ? 1 : peak(pods);
        return new long[] {
            Math.round(Math.max(0, peak - 2) * 1e6),
            Math.max(0, used - Arrays.stream(podsIn).filter(count -> count > 0).count()),
            Arrays.stream(pods).map(count -> Math.max(0, count - nodeLimit)).sum(),
            Arrays.stream(podsIn).map(count -> Math.max(0, count - zoneLimit)).sum(),
            Math.round((peak + moveCost * moves / replicas) * 1e6),
            moves,
            Arrays.stream(pods).max().orElseThrow(),
            Arrays.stream(podsIn).max().orElseThrow()
        };
    }

    /** The best rank of any layout that keeps at least {@code least} pods on each node. */
    public long[] best(int[] home, int[] least, double moveCost) {
        long[][] best = {null};
        enumerate(new int[zoneOf.length], least, 0, replicas, pods -> {
            long[] rank = rank(home, pods, moveCost);
            if (best[0] == null || Arrays.compare(rank, best[0]) < 0) {
                best[0] = rank;
            }
        });
        return best[0];
    }

    private void enumerate(int[] pods, int[] least, int node, int left, Consumer<int[]> visit) {
        if (node == pods.length) {
            if (left == 0) {
                visit.accept(pods);
            }
            return;
        }
        for (pods[node] = least[node]; pods[node] <= Math.min(left, capacity[node]); pods[node]++) {
            enumerate(pods, least, node + 1, left - pods[node], visit);
        }
    }

    private int[] plainSpread() {
        int[] room = byZone(IntStream.range(0, zoneOf.length)
                .map(node -> Math.ceilDiv(replicas, zoneOf.length))
                .toArray());
        int[] podsIn = new int[room.length];
        for (int left = replicas, zone = 0; left > 0; zone = (zone + 1) % room.length) {
            if (podsIn[zone] < room[zone]) {
                podsIn[zone]++;
                left--;
            }
        }
        return podsIn;
    }

    private int[] byZone(int[] perNode) {
        int[] sums = new int[zoneOf[zoneOf.length - 1] + 1];
        for (int node = 0; node < perNode.length; node++) {
            sums[zoneOf[node]] += perNode[node];
        }
        return sums;
    }
}
