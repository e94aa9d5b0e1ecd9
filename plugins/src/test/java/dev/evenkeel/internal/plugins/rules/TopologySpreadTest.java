package dev.evenkeel.internal.plugins.rules;

import static dev.evenkeel.internal.plugins.Scene.HOST;
import static dev.evenkeel.internal.plugins.Scene.ZONE;
import static dev.evenkeel.internal.plugins.Scene.app;
import static dev.evenkeel.internal.plugins.Scene.node;
import static dev.evenkeel.internal.plugins.Scene.pod;
import static dev.evenkeel.internal.plugins.Scene.terminating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.SpreadConstraint;
import dev.evenkeel.api.Taint;
import dev.evenkeel.internal.plugins.Case;
import dev.evenkeel.internal.plugins.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TopologySpreadTest {
    private static final Pod WEB = pod("web");
    private static final SpreadConstraint BY_ZONE = spread(ZONE, app("web"), 1, true, false);

    private static SpreadConstraint spread(
            String key, Selector selector, int minDomains, boolean affinity, boolean taints) {
        return new SpreadConstraint(key, 1, true, selector, minDomains, affinity, taints);
    }

    private static Pod spreading(SpreadConstraint... constraints) {
        return pod("web", PodSpec.builder().spreadConstraints(List.of(constraints)));
    }

    private static Pod inZoneA(SpreadConstraint constraint) {
        return pod("web", spreading(constraint).spec().toBuilder().nodeSelector(Selector.of(Map.of(ZONE, "a"))));
    }

    private static Scene oneInA() {
        return new Scene().running(WEB, "a1");
    }

    static Stream<Case> cases() {
        Node taintedB = node("b1", ZONE, "b").withTaints(List.of(new Taint("down", "", Taint.Effect.NO_SCHEDULE)));
        return Stream.of(
                new Case("a node without the key is refused", new Scene(), spreading(BY_ZONE), "a1 a2 b1"),
                new Case("the fuller zone is refused", oneInA(), spreading(BY_ZONE), "b1"),
                new Case(
                        "terminating pods do not count",
                        new Scene().running(terminating(WEB), "a1"),
                        spreading(BY_ZONE),
                        "a1 a2 b1"),
                new Case(
                        "a pod outside its own selector adds nothing",
                        new Scene().running(pod("db"), "a1"),
                        spreading(spread(ZONE, app("db"), 1, true, false)),
                        "a1 a2 b1"),
                new Case(
                        "an empty selector counts no pod",
                        oneInA(),
                        spreading(spread(ZONE, Selector.EVERYTHING, 1, true, false)),
                        "a1 a2 b1"),
                new Case(
                        "too few domains pin the minimum at zero",
                        oneInA().running(WEB, "b1"),
                        spreading(spread(ZONE, app("web"), 3, true, false)),
                        ""),
                new Case("an empty tainted zone pins the minimum", oneInA().with(taintedB), spreading(BY_ZONE), "b1"),
                new Case(
                        "unless taints are honoured",
                        oneInA().with(taintedB),
                        spreading(spread(ZONE, app("web"), 1, true, true)),
                        "a1 a2 b1"),
                new Case("a zone that the pod does not select is no domain", oneInA(), inZoneA(BY_ZONE), "a1 a2 b1"),
                new Case(
                        "unless node affinity is ignored",
                        oneInA(),
                        inZoneA(spread(ZONE, app("web"), 1, false, false)),
                        "b1"),
                new Case(
                        "a node that lacks one key is a domain for no constraint",
                        oneInA().running(WEB, "a2", "b1"),
                        spreading(spread(HOST, app("web"), 1, true, false), BY_ZONE),
                        "b1"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void admits(Case row) {
        assertThat(row.scene().admitted(new TopologySpread(), row.pod())).isEqualTo(row.expected());
    }

    @Test
    void roomIgnoresTodaysSkew() {
        assertThat(oneInA().room(new TopologySpread(), spreading(BY_ZONE)))
                .containsExactly(Check.UNLIMITED, Check.UNLIMITED, Check.UNLIMITED, 0);
    }

    @Test
    void breachIsTheSkewAboveTheLimitAndFollowsTheLayout() {
        Scene scene = oneInA();
        Check check = scene.check(new TopologySpread(), spreading(BY_ZONE));
        assertThat(check.breach(List.of(scene.at("a1")))).isZero();
        scene.running(WEB, "a1", "a2");
        assertThat(check.breach(List.of(scene.at("a1"), scene.at("a2")))).isEqualTo(2);
    }
}
