package dev.evenkeel.internal.bench.solver;

import com.google.ortools.sat.BoolVar;
import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import dev.evenkeel.internal.bench.synthetic.SyntheticCluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * One workload's layout as CP-SAT variables. The peak follows from the serving nodes and the fewest pods on one, so there
 * is a copy of the layout for each value of that fewest, of which one is chosen. That keeps the linear relaxation tight.
 */
final class WorkloadModel {
    /** The levels of the ranking, to which every workload adds its part. */
    static final class Costs {
        final LinearExprBuilder hotSpot = LinearExpr.newBuilder();
        final LinearExprBuilder lastResort = LinearExpr.newBuilder();
        final LinearExprBuilder emptyZones = LinearExpr.newBuilder();
        final LinearExprBuilder aboveNodeLimit = LinearExpr.newBuilder();
        final LinearExprBuilder aboveZoneLimit = LinearExpr.newBuilder();
        final LinearExprBuilder netPeak = LinearExpr.newBuilder();
        final LinearExprBuilder moves = LinearExpr.newBuilder();
    }

    /** In millionths of a peak. More than rounding can add, so that among equal net peaks the fewest moves win. */
    static final long TIE_BREAK_PER_MOVE = 20;

    private final CpModel model;
    private final Costs costs;
    private final FloorLimits limits;
    private final int[] home;
    private final int[] most;
    private final int replicas;
    private final long costPerMove;
    private final List<LinearExprBuilder> onNode;

    /** {@code most} is by node index. */
    WorkloadModel(CpModel model, Costs costs, FloorLimits limits, int[] home, int[] most, int moveCost) {
        this.model = model;
        this.costs = costs;
        this.limits = limits;
        this.home = home;
        this.most = most;
        this.replicas = Arrays.stream(home).sum();
        this.costPerMove = Grade.millionths((double) moveCost / replicas) + TIE_BREAK_PER_MOVE;
        this.onNode = sums(home.length);
        List<BoolVar> copies = new ArrayList<>();
        for (int fewest = Arrays.stream(most).max().orElseThrow(); fewest > 0; fewest--) {
            copies.add(addCopy(fewest));
        }
        model.addExactlyOne(copies.toArray(BoolVar[]::new));
        addEmptyZones();
    }

    LinearExpr podsOn(int node) {
        return onNode.get(node).build();
    }

    private BoolVar addCopy(int fewest) {
        BoolVar chosen = model.newBoolVar("");
        LinearExprBuilder pods = LinearExpr.newBuilder();
        LinearExprBuilder serving = LinearExpr.newBuilder();
        List<LinearExprBuilder> inZone = sums(SyntheticCluster.ZONES);
        for (int node = 0; node < home.length; node++) {
            LinearExprBuilder serves = LinearExpr.newBuilder();
            for (int count = fewest; count <= most[node]; count++) {
                BoolVar holds = model.newBoolVar("");
                int arrivals = Math.max(0, count - home[node]);
                serves.add(holds);
                serving.add(holds);
                pods.addTerm(holds, count);
                onNode.get(node).addTerm(holds, count);
                inZone.get(SyntheticCluster.zoneOf(node)).addTerm(holds, count);
                costs.lastResort.addTerm(holds, limits.eligible().get(node) ? 0 : arrivals);
                costs.aboveNodeLimit.addTerm(holds, Math.max(0, count - limits.nodeLimit()));
                costs.netPeak.addTerm(holds, arrivals * costPerMove);
                costs.moves.addTerm(holds, arrivals);
            }
            model.addLessOrEqual(serves, chosen);
        }
        model.addEquality(pods, LinearExpr.term(chosen, replicas));
        for (LinearExprBuilder zone : inZone) {
            IntVar above = model.newIntVar(0, replicas, "");
            model.addLessOrEqual(zone.addTerm(chosen, -limits.zoneLimit()), above);
            costs.aboveZoneLimit.add(above);
        }
        addPeak(chosen, serving, fewest);
        return chosen;
    }

    private void addPeak(BoolVar chosen, LinearExprBuilder serving, int fewest) {
        LinearExprBuilder any = LinearExpr.newBuilder();
        LinearExprBuilder counted = LinearExpr.newBuilder();
        for (int nodes = 1; nodes <= Math.min(home.length, replicas / fewest); nodes++) {
            BoolVar exactly = model.newBoolVar("");
            double peak = (double) replicas / nodes / fewest;
            any.add(exactly);
            counted.addTerm(exactly, nodes);
            costs.hotSpot.addTerm(exactly, Grade.millionths(Math.max(0, peak - Grade.HOT_SPOT_PEAK)));
            costs.netPeak.addTerm(exactly, Grade.millionths(peak));
        }
        model.addEquality(any, chosen);
        model.addEquality(counted, serving);
    }

    private void addEmptyZones() {
        IntVar empty = model.newIntVar(0, limits.zonesUsed(), "");
        LinearExprBuilder accounted = LinearExpr.newBuilder().add(empty);
        limits.zones().stream().forEach(zone -> {
            BoolVar occupied = model.newBoolVar("");
            LinearExprBuilder pods = LinearExpr.newBuilder();
            for (int node = zone; node < home.length; node += SyntheticCluster.ZONES) {
                pods.add(onNode.get(node));
            }
            model.addLessOrEqual(occupied, pods);
            accounted.add(occupied);
        });
        model.addGreaterOrEqual(accounted, limits.zonesUsed());
        costs.emptyZones.add(empty);
    }

    private static List<LinearExprBuilder> sums(int count) {
        return Stream.generate(LinearExpr::newBuilder).limit(count).toList();
    }
}
