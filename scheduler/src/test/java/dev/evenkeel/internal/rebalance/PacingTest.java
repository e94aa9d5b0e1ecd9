package dev.evenkeel.internal.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PacingTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void theThirdSetbackIsAFightAndEachFurtherOneDoublesTheWait() {
        Backoff backoff = new Backoff();
        assertThat(backoff.strike("first", START)).isEmpty();
        assertThat(backoff.strike("second", START)).isEmpty();
        assertThat(backoff.hold(START.plusSeconds(10))).isEmpty();

        assertThat(backoff.strike("third", START))
                .hasValueSatisfying(fight -> assertThat(fight).contains("third", "00:10:00Z"));
        assertThat(backoff.strike("fourth", START))
                .hasValueSatisfying(fight -> assertThat(fight).contains("00:20:00Z"));
        assertThat(backoff.hold(START.plusSeconds(1199))).isPresent();
    }

    @Test
    void setbacksFarApartAreNoFight() {
        Backoff backoff = new Backoff();
        for (int day = 0; day < 5; day++) {
            assertThat(backoff.strike("a spot node went", START.plus(Duration.ofDays(day))))
                    .isEmpty();
        }
    }

    @Test
    void aRecentMoveThatIsUndoneIsNoticedOnce() {
        Backoff backoff = new Backoff();
        backoff.landed("n1", 2, START);
        assertThat(backoff.lostGround(node -> 2, START)).isEmpty();
        assertThat(backoff.lostGround(node -> 1, START)).contains("n1");
        assertThat(backoff.lostGround(node -> 1, START)).isEmpty();

        backoff.landed("n1", 2, START);
        assertThat(backoff.lostGround(node -> 1, START.plus(Duration.ofHours(2))))
                .isEmpty();
    }

    @Test
    void workWaitsForABacklogButNotForEver() {
        BindingBurst burst = new BindingBurst();
        List<Boolean> waits = new ArrayList<>();
        for (int second = 0; second < 150; second++) {
            IntStream.range(0, 100).forEach(pod -> burst.noteBinding());
            burst.update(false, START.plusSeconds(second));
            waits.add(burst.isOn());
        }
        assertThat(waits.subList(0, 120)).containsOnly(true);
        assertThat(waits.subList(120, 150)).containsOnly(false);
    }

    @Test
    void aTrickleOfBindingsHoldsNothingUp() {
        BindingBurst burst = new BindingBurst();
        burst.update(true, START);
        assertThat(burst.isOn()).isTrue();
        for (int second = 2; second < 100; second++) {
            IntStream.range(0, 10).forEach(pod -> burst.noteBinding());
            burst.update(false, START.plusSeconds(second));
            assertThat(burst.isOn()).isFalse();
        }
    }
}
