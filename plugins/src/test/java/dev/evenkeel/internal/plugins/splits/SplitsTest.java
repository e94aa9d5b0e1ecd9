package dev.evenkeel.internal.plugins.splits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.evenkeel.api.Arguments;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;
import dev.evenkeel.internal.plugins.Scene;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Zone a has serving nodes with 2 pods and 1, and an idle node; zone b has a node with 3; zone c has an idle node. Each
 * node has one caller.
 */
class SplitsTest {
    private static List<Site> sites(boolean fallsBack) {
        Node node = Scene.node("any");
        return List.of(
                new Fixed(node, Arguments.NONE, 2, 3, 6, 2, 3, 2, false, 1, 3, 1, 1, fallsBack),
                new Fixed(node, Arguments.NONE, 1, 3, 6, 2, 3, 2, true, 1, 3, 1, 1, fallsBack),
                new Fixed(node, Arguments.NONE, 3, 3, 6, 1, 3, 2, false, 1, 1, 0, 1, fallsBack));
    }

    record Row(TrafficSplit split, boolean fallsBack, List<Double> shares) {}

    static Stream<Row> rows() {
        return Stream.of(
                new Row(new PerNode(), false, List.of(1 / 6.0, 1 / 3.0, 1 / 9.0)),
                new Row(new PerZone(), false, List.of(1 / 8.0, 1 / 4.0, 1 / 6.0)),
                new Row(new PerPod(), false, List.of(1 / 6.0, 1 / 6.0, 1 / 6.0)),
                new Row(new PerZonePod(), false, List.of(1 / 6.0, 1 / 6.0, 1 / 6.0)),
                new Row(new SingleNode(), false, List.of(0.0, 1.0, 0.0)),
                new Row(new NodeLocal(), false, List.of(1 / 6.0, 1 / 3.0, 1 / 9.0)),
                new Row(new NodeLocal(), true, List.of(0.2, 0.3, 0.1)),
                new Row(new ZoneLocal(), false, List.of(7 / 30.0, 7 / 30.0, 0.1)));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void onePodsShareOnEachServingNode(Row row) {
        List<Site> sites = sites(row.fallsBack());
        double total = sites.stream()
                .mapToDouble(site -> site.podsOnNode() * row.split().weight(site))
                .sum();
        for (int i = 0; i < sites.size(); i++) {
            assertThat(row.split().weight(sites.get(i)) / total)
                    .isCloseTo(row.shares().get(i), within(1e-9));
        }
    }

    @Test
    void podsOfAFullerZoneGetLessWhenZonesShareEqually() {
        Site fuller = new Fixed(Scene.node("any"), Arguments.NONE, 1, 6, 9, 6, 7, 2, true, 0, 0, 0, 0, false);
        assertThat(new PerZonePod().weight(fuller))
                .isEqualTo(new PerZonePod().weight(sites(false).getLast()) / 2);
    }

    private record Fixed(
            Node node,
            Arguments arguments,
            int podsOnNode,
            int podsInZone,
            int pods,
            int servingNodesInZone,
            int servingNodes,
            int servingZones,
            boolean hasFewestPods,
            int callersOnNode,
            int callersInZone,
            int strandedCallersInZone,
            int callersInEmptyZones,
            boolean fallsBack)
            implements Site {}
}
