package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "pool=edge; true",
                "pool == edge; true",
                "pool!=edge; false",
                "absent!=x; true",
                "pool; true",
                "!pool; false",
                "pool in (a, edge),size>3; true",
                "pool notin (edge,b), size; false",
                "size<4; false",
                "example.com/empty=; true"
            })
    void kubectlsSyntaxIsRead(String text, boolean matches) {
        assertThat(LabelSelectors.parse(text)
                        .orElseThrow()
                        .matches(Map.of("pool", "edge", "size", "4", "example.com/empty", "")))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pool=edge,", "pool: edge", "pool in (a", "=edge", "a=b=c"})
    void anythingElseIsRefused(String text) {
        assertThat(LabelSelectors.parse(text)).isEmpty();
    }
}
