package dev.evenkeel.internal.bench.synthetic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded clusters whose pods sit on random nodes that have room for them. */
public final class Generator {
    private static final int MEAN_REPLICAS = 100;
    private static final int REPLICA_RANGE = 80;
    private static final int FEWEST_CROWDED_REPLICAS = 4;
    private static final int MOST_CROWDED_REPLICAS = 24;
    private static final int MISSES_BEFORE_FULL = 1_000;

    private final List<Size> nodes;
    private final Size[] free;
    private final Random random;
    private final List<Group> groups = new ArrayList<>();

    private Generator(List<Size> nodes, Random random) {
        this.nodes = nodes;
        this.free = nodes.toArray(Size[]::new);
        this.random = random;
    }

    /** Nodes with room to spare, and one Service of 20 to 180 pods for every hundred pods. */
    public static SyntheticCluster roomy(int nodes, int pods) {
        Generator generator =
                new Generator(Collections.nCopies(nodes, new Size(128_000, 524_288, 0, 500)), new Random(0));
        Size size = Size.ofPod(100, 64, 0);
        for (int left = pods; left > 0; left -= 2 * MEAN_REPLICAS) {
            int pair = Math.min(left, 2 * MEAN_REPLICAS);
            int first = Math.min(pair, MEAN_REPLICAS - generator.random.nextInt(REPLICA_RANGE + 1));
            generator.add(size, true, first);
            generator.add(size, true, pair - first);
        }
        return new SyntheticCluster(generator.nodes, generator.groups);
    }

    /** Services of 4 to 24 pods, then pods that cannot move until {@code fullness} of some resource is taken. */
    public static SyntheticCluster crowded(Hardware hardware, int nodes, int services, double fullness, long seed) {
        Random random = new Random(seed);
        List<Size> drawn = nodes == hardware.nodes().size()
                ? hardware.nodes()
                : Stream.generate(() -> pick(hardware.nodes(), random))
                        .limit(nodes)
                        .toList();
        Generator generator = new Generator(drawn, random);
        for (int misses = 0; misses < MISSES_BEFORE_FULL && generator.fullness() < fullness; ) {
            boolean served = generator.groups.size() < services;
            int replicas = served ? random.nextInt(FEWEST_CROWDED_REPLICAS, MOST_CROWDED_REPLICAS + 1) : 1;
            misses += generator.add(pick(hardware.pods(), random), served, replicas) ? 0 : 1;
        }
        return new SyntheticCluster(drawn, generator.groups);
    }

    /** Adds all the pods or none. */
    private boolean add(Size size, boolean served, int replicas) {
        int room = 0;
        for (int node = 0; node < free.length && room < replicas; node++) {
            room += free[node].holds(size);
        }
        if (replicas == 0 || room < replicas) {
            return false;
        }
        List<Integer> hosts = new ArrayList<>();
        while (hosts.size() < replicas) {
            int node = random.nextInt(free.length);
            if (free[node].holds(size) > 0) {
                free[node] = free[node].minus(size);
                hosts.add(node);
            }
        }
        groups.add(new Group("app-" + groups.size(), size, served, hosts));
        return true;
    }

    private double fullness() {
        return Size.RESOURCES.stream()
                .mapToDouble(resource -> {
                    long all = nodes.stream().mapToLong(resource).sum();
                    return all == 0
                            ? 0
                            : 1
                                    - (double) Arrays.stream(free)
                                                    .mapToLong(resource)
                                                    .sum()
                                            / (double) all;
                })
                .max()
                .orElseThrow();
    }

    private static Size pick(List<Size> sizes, Random random) {
        return sizes.get(random.nextInt(sizes.size()));
    }
}
