package dev.evenkeel.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailedBindingTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void aRepeatedBindingKeepsTheZoneSpread(long seed) {
        Simulation cluster = new Simulation(seed);
        cluster.addNodes("a1", "b1", "c1");
        cluster.deploy(AppSpec.gateway(0, 0, 0).with(AppSpec.HardRule.ZONE_SPREAD), 3);

        cluster.faults.failWrites(0.7, 200);
        cluster.scale(18);

        cluster.awaitWhole(18);
        assertThat(cluster.counts()).containsExactly(6, 6, 6);
    }
}
