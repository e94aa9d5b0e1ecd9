package dev.evenkeel.internal.bench.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.evenkeel.internal.bench.traffic.Measurement.Share;
import java.util.List;
import org.junit.jupiter.api.Test;

class MeasurementTest {
    @Test
    void theSameGapIsNoiseInASmallSampleAndAWrongModelInALargeOne() {
        assertThat(halves(55, 45).worstError()).isCloseTo(1, within(1e-9));
        assertThat(halves(55, 45).agreesWithModel()).isTrue();
        assertThat(halves(5500, 4500).agreesWithModel()).isFalse();
    }

    @Test
    void noAnswersAgreeWithNothing() {
        assertThat(halves(0, 0).agreesWithModel()).isFalse();
    }

    private static Measurement halves(int first, int second) {
        List<Share> shares = List.of(new Share("p", "a1", 0.5, first), new Share("q", "a2", 0.5, second));
        return new Measurement(Experiment.PER_NODE, "1 1", first + second, 0, shares);
    }
}
