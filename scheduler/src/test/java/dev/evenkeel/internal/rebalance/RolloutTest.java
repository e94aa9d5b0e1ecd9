package dev.evenkeel.internal.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.SpreadConstraint;
import dev.evenkeel.internal.model.Controller;
import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.shape.Handover;
import dev.evenkeel.internal.shape.Rank;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.testing.Sketch;
import dev.evenkeel.internal.traffic.Splits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deletion costs and the scorer together, under the Deployment controller's arithmetic. */
class RolloutTest {
    @ParameterizedTest
    @CsvSource({"25, 25", "25, 0", "1, 0", "0, 25"})
    void everyNodeHandsOverInPlaceThroughNoNewHotSpot(int surgePercent, int unavailablePercent) {
        List<String> faults = new ArrayList<>();
        for (int replicas = 4; replicas <= 48; replicas++) {
            Fleet fleet = Fleet.perNode(4, 4, 4).scale(replicas);
            int[] before = fleet.layout();
            double[] worst = {0};

            roll(
                    fleet,
                    Math.ceilDiv(replicas * surgePercent, 100),
                    replicas * unavailablePercent / 100,
                    starting -> 0,
                    () -> worst[0] = Math.max(worst[0], fleet.peak()));

            if (unavailablePercent == 0) {
                assertThat(fleet.layout()).containsExactly(before);
            } else {
                // Once a pod is deleted ahead of its replacement, nothing says which of two like nodes had the odd one.
                assertThat(fleet.layout()).containsExactlyInAnyOrder(before);
                assertThat(serving(fleet.layout())).as("%d replicas", replicas).containsExactly(serving(before));
            }
            if (worst[0] > 2 + 1e-9) {
                faults.add(replicas + " replicas peak at " + worst[0]);
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void anUnevenLayoutEndsAtTheOptimum() {
        Random random = new Random(2);
        for (int trial = 0; trial < 40; trial++) {
            Fleet fleet = Fleet.perNode(4, 4, 4).with(random.ints(12, 0, 5).toArray());
            int replicas = fleet.pods().size();

            roll(fleet, Math.ceilDiv(replicas, 4), replicas / 4, random::nextInt, () -> {});

            assertThat(Rank.millionths(fleet.peak()))
                    .isEqualTo(Rank.millionths(
                            Fleet.perNode(4, 4, 4).scale(replicas).peak()));
        }
    }

    @Test
    void withNoneUnavailableALocalNodeKeepsAnEndpointInWhateverOrderPodsStart() {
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
        Random random = new Random(3);
        for (int trial = 0; trial < 100; trial++) {
            int replicas = 6 + random.nextInt(14);
            Fleet fleet = new Fleet(new Sketch().roomyZones(3, 2, 1).add(local)).scale(replicas);

            roll(
                    fleet,
                    1 + random.nextInt(replicas),
                    0,
                    random::nextInt,
                    () -> assertThat(fleet.layout()).doesNotContain(0));
        }
    }

    @Test
    void everyBindingObeysASpreadThatCountsBothRevisions() {
        SpreadConstraint spread =
                new SpreadConstraint(Node.HOSTNAME_LABEL, 1, true, Sketch.selecting(Fleet.APP), 1, true, false);
        Fleet fleet = new Fleet(
                        new Sketch().roomyZones(3).service(Fleet.APP, Splits.PER_NODE),
                        Sketch.oneCore().spreadConstraints(List.of(spread)).build())
                .scale(5);
        Random random = new Random(5);
        for (int rollout = 0; rollout < 20; rollout++) {
            roll(
                    fleet,
                    2,
                    1,
                    random::nextInt,
                    () -> {},
                    node -> assertThat(node.podCount() - 1)
                            .isEqualTo(fleet.state.nodes().stream()
                                    .mapToInt(other -> other.podCount() - (other == node ? 1 : 0))
                                    .min()
                                    .orElseThrow()));
        }
    }

    private static int[] serving(int[] layout) {
        return Arrays.stream(layout).map(Integer::signum).toArray();
    }

    private static void roll(Fleet fleet, int surge, int unavailable, IntUnaryOperator nextToStart, Runnable atRest) {
        roll(fleet, surge, unavailable, nextToStart, atRest, node -> {});
    }

    /** {@code atRest} runs whenever the controllers have nothing to do until another pod is Ready. */
    private static void roll(
            Fleet fleet,
            int surge,
            int unavailable,
            IntUnaryOperator nextToStart,
            Runnable atRest,
            Consumer<NodeSlot> bound) {
        fleet.writeCosts();
        Deque<Resident> old = new ArrayDeque<>(fleet.inDeletionOrder());
        int replicas = old.size();
        fleet.newRevision(new Controller.Strategy(false, surge, unavailable));
        Deque<Resident> unbound = new ArrayDeque<>();
        List<Resident> starting = new ArrayList<>();
        int ready = 0;
        while (ready < replicas) {
            while (!old.isEmpty() && old.size() + ready > replicas - unavailable) {
                fleet.delete(old.remove());
            }
            while (ready + starting.size() + unbound.size() < Math.min(replicas, replicas + surge - old.size())) {
                unbound.add(fleet.create());
            }
            while (!unbound.isEmpty()
                    && !Handover.mustWait(fleet.engine, unbound.element().pod())) {
                starting.add(fleet.schedule(unbound.remove()));
                bound.accept(starting.getLast().node());
            }
            atRest.run();
            fleet.start(starting.remove(nextToStart.applyAsInt(starting.size())));
            ready++;
        }
        old.forEach(fleet::delete);
    }
}
