package dev.evenkeel.internal.plugins.rules;

import static dev.evenkeel.internal.plugins.Scene.node;
import static dev.evenkeel.internal.plugins.Scene.pod;
import static dev.evenkeel.internal.plugins.Scene.terminating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.HostPort;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeTerm;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.PodSpecBuilder;
import dev.evenkeel.api.Resources;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.Taint;
import dev.evenkeel.api.Toleration;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.Scene;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeRulesTest {
    private static Pod tolerating(Toleration toleration) {
        return pod("web", PodSpec.builder().tolerations(List.of(toleration)));
    }

    private static Pod requesting(Map<String, Long> amounts) {
        return pod("web", PodSpec.builder().requests(Resources.of(amounts)));
    }

    private static Pod listening(String protocol, String address, int port) {
        return pod("web", PodSpec.builder().hostPorts(List.of(new HostPort(protocol, address, port))));
    }

    @ParameterizedTest
    @CsvSource({
        "other, , , b1 x",
        "gpu, , , a1 a2 b1 x",
        "gpu, big, , a1 b1 x",
        "gpu, , NO_EXECUTE, a2 b1 x",
        "'', , , a1 a2 b1 x"
    })
    void taintsMustBeToleratedUnlessTheyOnlyPrefer(String key, String value, Taint.Effect effect, String admitted) {
        Scene scene = new Scene()
                .with(
                        node("a1").withTaints(List.of(new Taint("gpu", "big", Taint.Effect.NO_SCHEDULE))),
                        node("a2").withTaints(List.of(new Taint("gpu", "", Taint.Effect.NO_EXECUTE))),
                        node("b1").withTaints(List.of(new Taint("spot", "", Taint.Effect.PREFER_NO_SCHEDULE))));
        assertThat(scene.admitted(new Taints(), tolerating(new Toleration(key, value, effect))))
                .isEqualTo(admitted);
    }

    @Test
    void aCordonBlocksUnlessTolerated() {
        Scene scene = new Scene().with(node("x").withUnschedulable(true));
        Pod daemon = tolerating(new Toleration("node.kubernetes.io/unschedulable", null, null));
        assertThat(scene.admitted(new NodeUnschedulable(), pod("web"))).isEqualTo("a1 a2 b1");
        assertThat(scene.admitted(new NodeUnschedulable(), daemon)).isEqualTo("a1 a2 b1 x");
    }

    @Test
    void nodeSelectorAndOneTermMustBothMatch() {
        List<NodeTerm> terms = Stream.of("a2", "b1")
                .map(name -> new NodeTerm(Selector.EVERYTHING, Selector.of(Map.of(Node.BY_NAME, name))))
                .toList();
        PodSpecBuilder spec = PodSpec.builder().nodeSelector(Selector.of(Map.of(Scene.ZONE, "a")));
        assertThat(new Scene().admitted(new NodeAffinity(), pod("web", spec))).isEqualTo("a1 a2");
        assertThat(new Scene().admitted(new NodeAffinity(), pod("web", spec.requiredNodeTerms(terms))))
                .isEqualTo("a2");
        assertThat(new Scene().admitted(new NodeAffinity(), pod("web", spec.requiredNodeTerms(List.of()))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "TCP, 0.0.0.0, 80, b1 x",
        "TCP, 10.0.0.1, 80, b1 x",
        "TCP, 10.0.0.2, 80, a2 b1 x",
        "UDP, 0.0.0.0, 80, a1 a2 b1 x",
        "TCP, 0.0.0.0, 81, a1 a2 b1 x"
    })
    void hostPortsConflictEvenWithTerminatingPods(String protocol, String address, int port, String admitted) {
        Scene scene = new Scene()
                .running(terminating(listening("TCP", "0.0.0.0", 80)), "a1")
                .running(listening("TCP", "10.0.0.1", 80), "a2");
        assertThat(scene.admitted(new HostPorts(), listening(protocol, address, port)))
                .isEqualTo(admitted);
    }

    @Test
    void aHostPortLeavesRoomForOne() {
        Pod pod = listening("TCP", "0.0.0.0", 80);
        assertThat(new Scene().running(pod, "a1").room(new HostPorts(), pod)).containsExactly(0, 1, 1, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 0, 0, '', false, 1",
        "300, 0, 0, '', false, 3",
        "0, 0, 0, '', false, 9",
        "1001, 0, 0, Insufficient cpu, true, 0",
        "4001, 0, 0, Insufficient cpu, false, 0",
        "1001, 1, 0, Insufficient cpu; Insufficient memory, true, 0",
        "1001, 0, 1, Insufficient cpu; Insufficient example.com/gpu, false, 0"
    })
    void onlyRequestedResourcesMustFit(long cpu, long memory, long gpus, String reasons, boolean curable, int room) {
        Scene scene = new Scene().running(requesting(Map.of("cpu", 3000L, "memory", 5000L)), "a1");
        Check check = scene.check(
                new ResourceFit(), requesting(Map.of("cpu", cpu, "memory", memory, "example.com/gpu", gpus)));
        Verdict verdict = check.admits(scene.at("a1"));
        assertThat(String.join("; ", verdict.reasons())).isEqualTo(reasons);
        assertThat(verdict.curable()).isEqualTo(curable);
        assertThat(check.room(scene.at("a1"))).isEqualTo(room);
    }

    @Test
    void podSlotsAlwaysCount() {
        Scene scene =
                new Scene().running(pod("web"), Collections.nCopies(10, "x").toArray(String[]::new));
        assertThat(scene.check(new ResourceFit(), pod("web")).admits(scene.at("x")))
                .isEqualTo(Verdict.crowded("Too many pods"));
    }

    @Test
    void gatesAndUnsupportedFieldsAreNamed() {
        Scene scene = new Scene();
        Pod pod = pod(
                "web",
                PodSpec.builder()
                        .schedulingGates(List.of("example.com/quota"))
                        .unsupportedFields(List.of("spec.resourceClaims")));
        assertThat(scene.check(new SchedulingGates(), pod).admits(scene.at("x")).reasons())
                .containsExactly("waiting for scheduling gates: [example.com/quota]");
        assertThat(scene.check(new UnsupportedFields(), pod)
                        .admits(scene.at("x"))
                        .reasons())
                .singleElement()
                .asString()
                .contains("spec.resourceClaims");
    }
}
