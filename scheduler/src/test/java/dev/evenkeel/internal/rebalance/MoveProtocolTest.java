package dev.evenkeel.internal.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodStatus;
import dev.evenkeel.api.Taint;
import dev.evenkeel.internal.model.Namespace;
import dev.evenkeel.internal.plan.Plan;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.testing.Sketch;
import dev.evenkeel.internal.traffic.Splits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The decisions of a move, from its last check to its last step, for timings and races that a cluster cannot be made to show. */
class MoveProtocolTest {
    private static final String SOURCE = Sketch.nodeName(0);
    private static final String DESTINATION = Sketch.nodeName(1);

    private final Fleet fleet = new Fleet(new Sketch()
                    .nodes(10, 2, 10)
                    .service(Fleet.APP, Splits.PER_NODE)
                    .add(applying()))
            .with(4);
    private final Ledger ledger = new Ledger(fleet.state, () -> fleet.now, pod -> true);
    private final Reservations reservations = new Reservations(fleet.engine, ledger, () -> fleet.now);

    @Test
    void theDestinationIsHeldForReplacementsAlone() {
        begin(2);
        Pod stranger =
                Pod.of(Meta.of(Sketch.NAMESPACE, "stranger"), Sketch.oneCore().build());
        assertThat(fleet.engine.checks(stranger).admits(destination())).isFalse();
        assertThat(reservations.steer(fleet.put(stranger))).isNull();

        for (int replacement = 0; replacement < 2; replacement++) {
            Resident pod = fleet.create();
            assertThat(reservations.steer(pod)).isSameAs(destination());
            reservations.update();
            assertThat(fleet.engine.checks(pod).admits(destination())).isTrue();
            fleet.bind(pod, DESTINATION);
            assertThat(destination().podCount()).isEqualTo(2);
        }

        assertThat(reservations.steer(fleet.create())).isNull();
        assertThat(fleet.state.recount()).isEmpty();
    }

    @Test
    void theRoomIsFreedWhenTheOldPodsGo() {
        begin(2).forEach(old -> ledger.gone(old.pod()));

        assertThat(reservations.update()).isTrue();
        assertThat(destination().podCount()).isZero();
        assertThat(ledger.isEmpty()).isTrue();
    }

    @Test
    void aBatchThatDoesNotFitWholeDoesNotBegin() {
        Preflight.Result result = new Preflight(fleet.engine).check(moves(3), fleet.now);

        assertThat(result.refusal())
                .hasValueSatisfying(why -> assertThat(why).contains("refuses a replacement on " + DESTINATION));
        assertThat(fleet.layout()).containsExactly(4, 0, 0);
        assertThat(fleet.state.recount()).isEmpty();
    }

    @Test
    void aBatchFinishesOnlyWhenAllItsReplacementsAreReady() {
        begin(2);
        arrive();
        Resident slow = fleet.bind(fleet.create(), DESTINATION);
        assertThat(next()).isEqualTo(new Review.Wait());

        fleet.start(slow);

        assertThat(next()).isEqualTo(new Review.Finish(Duration.ofSeconds(20)));
    }

    @Test
    void noPodIsEvictedWhileABystanderIsDown() {
        begin(1);
        arrive();
        Pod bystander = fleet.pods().stream()
                .map(Resident::pod)
                .filter(pod -> MoveRecord.on(pod).isEmpty())
                .findFirst()
                .orElseThrow();
        fleet.put(bystander.withStatus(PodStatus.PENDING));
        assertThat(next()).isEqualTo(new Review.Wait());

        fleet.now = fleet.now.plusSeconds(601);

        assertUndone("another of its pods was not Ready within 600 s");
    }

    @Test
    void aReplacementThatLandsElsewhereIsTakenBack() {
        begin(1);
        Resident astray = fleet.start(fleet.bind(fleet.create(), Sketch.nodeName(2)));

        assertUndone("not placed on " + DESTINATION);
        assertThat(ledger.groups().getFirst().surplus()).containsExactly(astray);
    }

    @Test
    void aDestinationThatAnAutoscalerHasChosenIsGivenUp() {
        begin(1);
        arrive();

        fleet.state.put(destination()
                .node()
                .withTaints(List.of(
                        new Taint("DeletionCandidateOfClusterAutoscaler", "", Taint.Effect.PREFER_NO_SCHEDULE))));

        assertUndone("marked for removal");
    }

    @Test
    void anOptOutInMidMoveIsHonoured() {
        Resident old = begin(1).getFirst();
        arrive();

        ledger.seen(fleet.annotate(old, Map.of("karpenter.sh/do-not-disrupt", "true"))
                .pod());

        assertUndone("opts out");
    }

    @Test
    void aPodThatHasBecomeItsNodesLastNeedsItsDrain() {
        fleet.state.put(new PlacementPolicy(
                applying().meta(),
                applying().selector(),
                null,
                null,
                null,
                new PlacementPolicy.Traffic(null, null, false, 0, 100),
                applying().rebalance(),
                Map.of()));
        List<Resident> neighbours = new ArrayList<>(fleet.pods());
        neighbours.removeAll(begin(1));
        arrive();
        assertThat(next()).isEqualTo(new Review.Finish(Duration.ZERO));

        neighbours.forEach(pod -> fleet.bind(pod, Sketch.nodeName(2)));

        assertUndone("30 s too few");
    }

    @Test
    void pausingKubeSystemPausesEveryNamespace() {
        begin(1);

        fleet.state.put(new Namespace(Meta.of("", "kube-system").withAnnotations(Map.of(Pause.ANNOTATION, "true"))));

        assertUndone("namespace kube-system has the annotation");
    }

    @Test
    void aPodThatIsStuckTerminatingStopsCountingAsAMove() {
        Pod old = begin(1).getFirst().pod();
        ledger.seen(old.withMeta(old.meta().withDeleting(true)));
        fleet.now = fleet.now.plusSeconds(old.spec().shutdown().graceSeconds());
        ledger.prune();
        assertThat(ledger.isEmpty()).isFalse();

        fleet.now = fleet.now.plusSeconds(600);
        ledger.prune();

        assertThat(ledger.isEmpty()).isTrue();
    }

    /** Does to the pods what the first patch does. */
    private List<Resident> begin(int pods) {
        List<Resident> leaving = new ArrayList<>();
        for (Preflight.Departure departure :
                new Preflight(fleet.engine).check(moves(pods), fleet.now).departures()) {
            Pod pod = departure
                    .pod()
                    .withMeta(departure
                            .pod()
                            .meta()
                            .withLabels(Map.of("app", Fleet.APP))
                            .withAnnotations(Map.of(
                                    MoveRecord.ANNOTATION, departure.record().toJson()))
                            .withController(departure.workload()));
            leaving.add(fleet.put(pod));
            ledger.seen(pod);
        }
        reservations.update();
        return leaving;
    }

    private List<Plan.Move> moves(int pods) {
        return fleet.pods().stream()
                .limit(pods)
                .map(Resident::pod)
                .map(pod -> new Plan.Move(
                        pod.namespace(),
                        pod.name(),
                        fleet.engine.workloads().refOf(pod),
                        SOURCE,
                        DESTINATION,
                        1,
                        Optional.empty(),
                        false))
                .toList();
    }

    private void arrive() {
        fleet.start(fleet.bind(fleet.create(), DESTINATION));
    }

    private Review.Step next() {
        return new Review(fleet.engine, ledger.groups().getFirst(), fleet.now).next();
    }

    private void assertUndone(String reason) {
        assertThat(next())
                .isInstanceOfSatisfying(
                        Review.Undo.class, undo -> assertThat(undo.reason()).contains(reason));
    }

    private NodeSlot destination() {
        return fleet.state.node(DESTINATION).orElseThrow();
    }

    private static PlacementPolicy applying() {
        return new PlacementPolicy(
                Meta.of(Sketch.NAMESPACE, "policy"),
                Sketch.selecting(Fleet.APP),
                null,
                null,
                null,
                PlacementPolicy.Traffic.INFERRED,
                new PlacementPolicy.Rebalance(PlacementPolicy.Mode.APPLY, 0, 0, false),
                Map.of());
    }
}
