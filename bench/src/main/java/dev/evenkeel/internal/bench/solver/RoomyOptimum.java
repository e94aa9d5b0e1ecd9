package dev.evenkeel.internal.bench.solver;

import dev.evenkeel.internal.bench.synthetic.SyntheticCluster;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The best that one workload can do where room is no object, by dynamic programming over the zones. A layout's peak
 * follows from its serving nodes and the fewest pods on one; for each such pair this finds the most pods that can stay.
 */
record RoomyOptimum(long netPeak, int moves) {
    private static final int IMPOSSIBLE = Integer.MIN_VALUE / 2;
    private static final Comparator<RoomyOptimum> BEST_FIRST =
            Comparator.comparingLong(RoomyOptimum::netPeak).thenComparingInt(RoomyOptimum::moves);

    /** Among layouts that keep the whole floor, for at least as many replicas as zones. */
    static RoomyOptimum of(int[] home, FloorLimits limits, int moveCost) {
        int replicas = Arrays.stream(home).sum();
        int spare = SyntheticCluster.ZONES * limits.zoneLimit() - replicas;
        RoomyOptimum best = new RoomyOptimum(Long.MAX_VALUE, 0);
        for (int fewest = 1; fewest <= limits.nodeLimit(); fewest++) {
            // By the zones' shortfall from their limit, then by serving nodes.
            int[][] staying = impossible(spare, replicas);
            staying[0][0] = 0;
            for (int zone = 0; zone < SyntheticCluster.ZONES; zone++) {
                staying = withZone(staying, fullestFirst(home, zone), fewest, limits);
            }
            for (int serving = 1; serving <= replicas; serving++) {
                double peak = (double) replicas / serving / fewest;
                int moves = replicas - staying[spare][serving];
                RoomyOptimum candidate =
                        new RoomyOptimum(Grade.millionths(peak + (double) moveCost * moves / replicas), moves);
                if (moves <= replicas && peak <= Grade.HOT_SPOT_PEAK && BEST_FIRST.compare(candidate, best) < 0) {
                    best = candidate;
                }
            }
        }
        return best;
    }

    boolean isReachedBy(Grade grade) {
        return Grade.BY_FLOOR.compare(grade, Grade.NONE) == 0 && grade.netPeak() == netPeak && grade.moves() == moves;
    }

    private static int[][] withZone(int[][] before, int[] homes, int fewest, FloorLimits limits) {
        int spare = before.length - 1;
        int replicas = before[0].length - 1;
        int[][] after = impossible(spare, replicas);
        int canStay = 0;
        int needed = 0;
        for (int open = 1; open <= Math.min(homes.length, limits.zoneLimit() / fewest); open++) {
            canStay += Math.min(homes[open - 1], limits.nodeLimit());
            needed += Math.clamp(homes[open - 1], fewest, limits.nodeLimit());
            for (int shortfall = 0; shortfall <= spare; shortfall++) {
                int pods = limits.zoneLimit() - shortfall;
                if (pods < open * fewest || pods > open * limits.nodeLimit()) {
                    continue;
                }
                int stay = canStay - Math.max(0, needed - pods);
                for (int earlier = 0; earlier + shortfall <= spare; earlier++) {
                    int[] row = after[earlier + shortfall];
                    for (int serving = open; serving <= replicas; serving++) {
                        row[serving] = Math.max(row[serving], before[earlier][serving - open] + stay);
                    }
                }
            }
        }
        return after;
    }

    private static int[] fullestFirst(int[] home, int zone) {
        return IntStream.range(0, home.length)
                .filter(node -> SyntheticCluster.zoneOf(node) == zone)
                .map(node -> -home[node])
                .sorted()
                .map(negated -> -negated)
                .toArray();
    }

    private static int[][] impossible(int spare, int replicas) {
        int[][] table = new int[spare + 1][replicas + 1];
        Arrays.stream(table).forEach(row -> Arrays.fill(row, IMPOSSIBLE));
        return table;
    }
}
