package dev.evenkeel.internal.plugins.preferences;

import static dev.evenkeel.internal.plugins.Scene.HOST;
import static dev.evenkeel.internal.plugins.Scene.ZONE;
import static dev.evenkeel.internal.plugins.Scene.node;
import static dev.evenkeel.internal.plugins.Scene.pod;
import static dev.evenkeel.internal.plugins.Scene.podWith;
import static dev.evenkeel.internal.plugins.Scene.term;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeTerm;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Resources;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.SpreadConstraint;
import dev.evenkeel.api.Taint;
import dev.evenkeel.api.Toleration;
import dev.evenkeel.internal.plugins.Case;
import dev.evenkeel.internal.plugins.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PreferencesTest {
    private static final Pod WEB = pod("web");
    private static final Pod DB = pod("db");

    private static NodeTerm.Weighted wish(int weight, String key, String value) {
        return new NodeTerm.Weighted(weight, new NodeTerm(Selector.of(Map.of(key, value)), Selector.EVERYTHING));
    }

    private static Pod wishing(NodeTerm.Weighted... wishes) {
        return pod("web", PodSpec.builder().preferredNodeTerms(List.of(wishes)));
    }

    private static Pod softlySpread() {
        return pod(
                "web",
                PodSpec.builder()
                        .spreadConstraints(
                                List.of(new SpreadConstraint(ZONE, 1, false, Scene.app("web"), 1, true, false))));
    }

    private static Scene withSpotNode() {
        return new Scene()
                .with(node("a1", ZONE, "a")
                        .withTaints(List.of(new Taint("spot", "", Taint.Effect.PREFER_NO_SCHEDULE))));
    }

    static Stream<Case> podPreferences() {
        return Stream.of(
                new Case(
                        "node affinity adds weights",
                        new Scene(),
                        wishing(wish(10, ZONE, "a"), wish(30, ZONE, "b"), wish(5, HOST, "a2")),
                        "b1 < a2 < a1 < x"),
                new Case(
                        "a taint outweighs node affinity",
                        withSpotNode(),
                        wishing(wish(100, HOST, "a1")),
                        "a2 b1 x < a1"),
                new Case(
                        "and any number of partners",
                        withSpotNode().running(DB, "a1", "a1", "a1", "a1"),
                        podWith("web", term(false, 100, "db", HOST)),
                        "a2 b1 x < a1"),
                new Case(
                        "a tolerated taint is free",
                        withSpotNode(),
                        pod("web", PodSpec.builder().tolerations(List.of(new Toleration("spot", null, null)))),
                        "a1 a2 b1 x"),
                new Case(
                        "more partners pull harder",
                        new Scene().running(DB, "a1", "b1", "b1"),
                        podWith("web", term(false, 1, "db", ZONE)),
                        "b1 < a1 a2 < x"),
                new Case(
                        "rivals push",
                        new Scene().running(WEB, "a1", "a1", "x"),
                        podWith("web", term(true, 50, "web", HOST)),
                        "a2 b1 < x < a1"),
                new Case(
                        "other pods' terms count too",
                        new Scene()
                                .running(podWith("db", term(true, 9, "web", HOST)), "a1")
                                .running(podWith("log", term(false, 0, "web", HOST)), "x"),
                        WEB,
                        "x < a2 b1 < a1"),
                new Case(
                        "soft spread puts a node without the key last",
                        new Scene().running(WEB, "a1", "a1"),
                        softlySpread(),
                        "b1 < a1 a2 < x"));
    }

    @ParameterizedTest
    @MethodSource
    void podPreferences(Case row) {
        assertThat(row.scene()
                        .ranking(
                                row.pod(),
                                new PreferredTaints(),
                                new PreferredNodeAffinity(),
                                new PreferredPodAffinity(),
                                new PreferredSpread()))
                .isEqualTo(row.expected());
    }

    @Test
    void siblingsSpreadOverZonesAndThenNodesUnlessThePodSaysHow() {
        Scene scene = new Scene().running(WEB, "a1", "a1", "b1");
        assertThat(scene.ranking(WEB, new DefaultSpread())).isEqualTo("x < b1 < a2 < a1");
        assertThat(scene.ranking(softlySpread(), new DefaultSpread())).isEqualTo("a1 a2 b1 x");
    }

    @Test
    void theLeastAllocatedNodeIsJudgedWithThePodOnIt() {
        Pod busy = pod("db", PodSpec.builder().requests(Resources.of(Map.of("cpu", 1000L))));
        Node small = Node.of("x", Map.of(), Resources.of(Map.of("cpu", 1000L, "memory", 4000L, "pods", 10L)));
        Scene scene = new Scene().with(small).running(busy, "a1").running(WEB, "a2");
        assertThat(scene.ranking(busy, new LeastAllocated())).isEqualTo("b1 < a2 < a1 < x");
    }
}
