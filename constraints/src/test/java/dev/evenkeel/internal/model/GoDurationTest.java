package dev.evenkeel.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoDurationTest {
    @ParameterizedTest
    @CsvSource({"0, PT0S", "1m0s, PT1M", "+1.5h, PT90M", ".5s400ms, PT0.9S", "2h45m, PT2H45M", "3µs, PT0.000003S"})
    void readsWhatGoReads(String text, Duration expected) {
        assertThat(GoDuration.parse(text)).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "1d", "s", "-5s", "1m30", "1m 30s", ".s", "2562048h"})
    void refusesTheRest(String text) {
        assertThat(GoDuration.parse(text)).isEmpty();
    }
}
