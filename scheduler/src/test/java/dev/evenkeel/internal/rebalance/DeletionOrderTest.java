package dev.evenkeel.internal.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Selector;
import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.shape.Handover;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.testing.Sketch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeletionOrderTest {
    private static final List<String> SPLITS =
            List.of("per-node", "per-zone", "per-zone-pod", "per-pod", "single-node");

    @Test
    void zonesStayEvenInOneLargeStep() {
        Fleet fleet = Fleet.perNode(1, 1, 1).with(4, 3, 3);
        fleet.writeCosts();

        assertThat(fleet.scale(6).layout()).containsExactly(2, 2, 2);
        assertThat(fleet.scale(3).layout()).containsExactly(1, 1, 1);
    }

    @Test
    void aLonePodBesideFullNodesGoesFirst() {
        Fleet fleet = Fleet.perNode(4).with(5, 5, 1, 5);
        fleet.writeCosts();

        assertThat(fleet.scale(15).layout()).containsExactly(5, 5, 0, 5);
    }

    @Test
    void aPodThatTheBalancerIgnoresGoesFirst() {
        Fleet fleet = Fleet.perNode(3).with(3, 1, 3);
        Node idle = fleet.state.nodes().get(1).node();
        fleet.state.put(idle.withMeta(idle.meta()
                .withLabels(Map.of(
                        Node.ZONE_LABEL, "z0", "node.kubernetes.io/exclude-from-external-load-balancers", "true"))));
        fleet.writeCosts();

        assertThat(fleet.scale(6).layout()).containsExactly(3, 0, 3);
    }

    @Test
    void noCallerIsCutOffWhileAnotherNodeHasTwoPods() {
        Service local = new Service(
                Meta.of(Sketch.NAMESPACE, "cache"),
                Sketch.selecting(Fleet.APP),
                Service.Type.CLUSTER_IP,
                false,
                false,
                false,
                true,
                "",
                "",
                false);
        Fleet fleet = new Fleet(new Sketch().roomyZones(4, 1).add(local)).with(1, 1, 1, 1, 3);
        fleet.writeCosts();

        assertThat(fleet.scale(5).layout()).containsOnly(1);
    }

    @Test
    void anotherWorkloadsPodsBehindTheServiceCount() {
        Sketch cluster = new Sketch()
                .roomyZones(2)
                .add(Sketch.localService("both", Selector.EVERYTHING, Map.of()))
                .deployment("canary", Sketch.oneCore().build(), 0, 0, 3);
        Fleet fleet = new Fleet(cluster).with(3, 2);
        fleet.writeCosts();

        assertThat(fleet.scale(3).layout()).containsExactly(3, 0);
    }

    @Test
    void fromAnyLayoutEachDeletionTakesFromAFullestZoneAndReordersNothing() {
        Random random = new Random(4);
        for (int trial = 0; trial < 150; trial++) {
            int[] zones = random.ints(1 + random.nextInt(3), 1, 5).toArray();
            int[] pods = random.ints(Arrays.stream(zones).sum(), 0, 6).toArray();
            pods[0]++;
            Fleet fleet = new Fleet(
                            new Sketch().roomyZones(zones).service(Fleet.APP, SPLITS.get(trial % SPLITS.size())))
                    .with(pods);
            fleet.writeCosts();
            for (int left = fleet.pods().size() - 1; left > 0; left--) {
                int[] before = fleet.zones();
                int zone = fleet.inDeletionOrder().getFirst().node().zone();
                assertThat(before[zone]).isEqualTo(Arrays.stream(before).max().orElseThrow());
                assertThat(fleet.scale(left).writeCosts())
                        .as("writes at %d from %s", left, Arrays.toString(pods))
                        .isZero();
            }
        }
    }

    @Test
    void equalZonesOfEqualNodesShrinkThroughNoHotSpot() {
        for (int nodes = 1; nodes <= 5; nodes++) {
            for (int each = 1; each <= 5; each++) {
                int[] pods = new int[3 * nodes];
                Arrays.fill(pods, each);
                Fleet fleet = Fleet.perNode(nodes, nodes, nodes).with(pods);
                fleet.writeCosts();
                for (int left = fleet.pods().size() - 1; left > 0; left--) {
                    assertThat(fleet.scale(left).peak()).isLessThan(2);
                }
            }
        }
    }

    @Test
    void growingOneByOneRewritesFewCosts() {
        Fleet fleet = Fleet.perNode(4, 4, 4).scale(12);
        fleet.writeCosts();
        int writes = 0;
        for (int replicas = 13; replicas <= 60; replicas++) {
            writes += fleet.scale(replicas).writeCosts();
        }
        assertThat(writes).isLessThanOrEqualTo(2 * 48);
    }

    @Test
    void foreignCostsKeepTheirMeaning() {
        Fleet fleet = Fleet.perNode(1, 1, 1).with(2, 2, 2);
        fleet.writeCosts();
        Resident kept = fleet.annotate(fleet.inDeletionOrder().getFirst(), Map.of(Handover.DELETION_COST, "1"));
        Resident doomed = fleet.annotate(fleet.inDeletionOrder().getLast(), Map.of(Handover.DELETION_COST, "-100"));

        assertThat(fleet.writeCosts()).isEqualTo(4);

        assertThat(fleet.inDeletionOrder()).startsWith(doomed).endsWith(kept);
        assertThat(fleet.scale(3).layout()).containsExactly(1, 1, 1);
    }

    @Test
    void whereForeignCostsLeaveNoRoomOursAreWithdrawn() {
        Fleet fleet = Fleet.perNode(3).with(2, 2, 2);
        fleet.writeCosts();
        List<Resident> pods = fleet.pods();
        fleet.annotate(pods.get(0), Map.of(Handover.DELETION_COST, "1"));
        fleet.annotate(pods.get(1), Map.of(Handover.DELETION_COST, "-1"));

        fleet.writeCosts();

        assertThat(pods.subList(2, 6))
                .allSatisfy(pod -> assertThat(pod.pod().annotations()).isEmpty());
        assertThat(fleet.writeCosts()).isZero();
    }

    @Test
    void aReplacementThatOutlivedAnUndoGetsAProperCost() {
        Fleet fleet = Fleet.perNode(2).with(2, 2);
        fleet.writeCosts();
        fleet.annotate(
                fleet.inDeletionOrder().getFirst(), DeletionCosts.annotations(OptionalInt.of(DeletionCosts.LOWEST)));

        assertThat(fleet.writeCosts()).isEqualTo(1);
        assertThat(fleet.pods())
                .allMatch(pod -> Handover.deletionCost(pod.pod()).orElseThrow() > 0);
    }
}
