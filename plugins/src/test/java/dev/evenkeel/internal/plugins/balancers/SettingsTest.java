package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void namesWhatBearsOnTrafficAndWasNotUnderstood() {
        Settings settings = new Settings(
                Map.of(
                        "x/interval",
                        "0",
                        "x/node-pool",
                        "a",
                        "x/colour",
                        "red",
                        "y/zone",
                        "b",
                        "x/attributes",
                        "zone.pin=1,log=2,target.a=3"),
                "x/");

        assertThat(settings.number("interval", 10, 5, 300)).isEqualTo(10);
        settings.within("attributes").harmlessUnder("target.");

        assertThat(settings.account(Balancing.of("x", "per-node", "x")).build().assumptions())
                .containsExactly(
                        "x/interval changes nothing",
                        "x/node-pool changes nothing",
                        "x/attributes: zone.pin changes nothing");
    }
}
