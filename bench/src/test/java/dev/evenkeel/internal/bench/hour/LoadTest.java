package dev.evenkeel.internal.bench.hour;

import static dev.evenkeel.internal.bench.hour.PodLife.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.evenkeel.internal.bench.hour.LoadCurve.Span;
import dev.evenkeel.internal.bench.hour.Schedule.Scaling;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadTest {
    private static final LoadModel MODEL = new LoadModel(10, 20);
    private static final long EARLIER = -100;

    @Test
    void aNodeCountsOnlyOnceItHasRisenAndItsLonePodIsHotUntilItHasCompany() {
        assertThat(load(4, pod("a"), pod("a"), pod("a"), pod("a"), readyAt("b", 30), readyAt("b", 60)))
                .containsExactly(new Span(0, 40, 1), new Span(40, 60, 2), new Span(60, 100, 1));
    }

    @Test
    void drainingPodsTakeTheirNodesShareUntilItHasFallen() {
        assertThat(load(2, pod("a"), deletedAt("b", 30, 90), deletedAt("b", 30, 90)))
                .containsExactly(new Span(0, 50, 1), new Span(50, 100, 2));
    }

    @Test
    void aLoneDrainingPodIsAsHotAsAnyOther() {
        assertThat(load(4, pod("a"), pod("a"), pod("a"), pod("a"), deletedAt("b", 30, 90)))
                .containsExactly(new Span(0, 50, 2), new Span(50, 100, 1));
    }

    @Test
    void aDrainingPodTakesNothingBesideOneThatServes() {
        assertThat(load(4, pod("a"), pod("a"), pod("b"), deletedAt("b", 30, 90)))
                .containsExactly(new Span(0, 30, 1), new Span(30, 100, 2));
    }

    @Test
    void aNodeThatIsRefilledBeforeItFallsNeedNotRiseAgain() {
        assertThat(load(2, pod("a"), deletedAt("b", 30, 35), readyAt("b", 45))).containsExactly(new Span(0, 100, 1));
    }

    @Test
    void aNodeThatEmptiesBeforeItRisesNeverCounts() {
        assertThat(load(2, pod("a"), pod("a"), new PodLife("b", 30, 35, 90, false)))
                .containsExactly(new Span(0, 100, 1));
    }

    @Test
    void aMissingPodRaisesTheLoadAndAnExtraOneDoesNot() {
        List<Scaling> scalings = List.of(new Scaling(0, 2), new Scaling(40, 3), new Scaling(70, 1));

        assertThat(MODEL.load(List.of(pod("a"), pod("b")), scalings, 100).spans())
                .containsExactly(new Span(0, 40, 1), new Span(40, 70, 1.5), new Span(70, 100, 0.5));
    }

    @Test
    void aMomentWithoutAnyPodBreaksTheRun() {
        assertThatThrownBy(() -> load(1, deletedAt("a", 30, 40))).hasMessage("No pod served at 40 ms");
    }

    @Test
    void figuresAreWeightedByTime() {
        LoadCurve curve = new LoadCurve(List.of(new Span(0, 5, 3), new Span(5, 95, 1), new Span(95, 100, 2)));

        assertThat(curve.mean()).isEqualTo(1.15);
        assertThat(curve.percentile(95)).isEqualTo(2);
        assertThat(curve.worst()).isEqualTo(3);
        assertThat(LoadCurve.pooled(List.of(curve, new LoadCurve(List.of(new Span(0, 100, 1)))))
                        .percentile(95))
                .isEqualTo(1);
    }

    @Test
    void aScaleDownExplainsOnlyTheDeletionsThatItAskedFor() {
        List<Scaling> scalings = List.of(new Scaling(0, 6), new Scaling(10_000, 4), new Scaling(20_000, 2));
        PodLife evicted = new PodLife("a", EARLIER, 10_001, 12_000, true);
        PodLife scaledDownUnready = new PodLife("a", NEVER, 10_002, 12_000, false);
        PodLife scaledDown = deletedAt("a", 10_003, 12_000);
        PodLife takenBack = deletedAt("a", 10_500, 12_500);
        PodLife takenBackUnready = new PodLife("a", NEVER, 15_000, 17_000, false);
        PodLife takenBackMuchLater = deletedAt("a", 30_000, 32_000);

        assertThat(ReplacedPods.count(
                        List.of(
                                pod("a"),
                                takenBack,
                                evicted,
                                scaledDownUnready,
                                scaledDown,
                                takenBackUnready,
                                takenBackMuchLater),
                        scalings))
                .isEqualTo(3);
    }

    @Test
    void aLoadLastsForAsLongAsNothingLowerInterruptsIt() {
        LoadCurve curve = new LoadCurve(List.of(
                new Span(0, 60, 3),
                new Span(60, 70, 1),
                new Span(70, 130, 2.5),
                new Span(130, 170, 2),
                new Span(170, 200, 1)));

        assertThat(List.of(curve.worstLasting(60), curve.worstLasting(100), curve.worstLasting(101)))
                .containsExactly(3.0, 2.0, 1.0);
    }

    private static List<Span> load(int replicas, PodLife... pods) {
        return MODEL.load(List.of(pods), List.of(new Scaling(0, replicas)), 100).spans();
    }

    private static PodLife pod(String node) {
        return readyAt(node, EARLIER);
    }

    private static PodLife readyAt(String node, long ready) {
        return new PodLife(node, ready, NEVER, NEVER, false);
    }

    private static PodLife deletedAt(String node, long deleted, long gone) {
        return new PodLife(node, EARLIER, deleted, gone, false);
    }
}
