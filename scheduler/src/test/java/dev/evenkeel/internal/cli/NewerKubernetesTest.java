package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewerKubernetesTest {
    private static final String NODE =
            "- {kind: Node, metadata: {name: %s}, status: {allocatable: {cpu: 4}, declaredFeatures: [%s]}}\n";
    private static final String POD = "- {kind: Pod, metadata: {name: p}, spec: {%s}}\n";

    @Test
    void eachChangeIsHonouredOrRefusedByName() {
        Run run = Run.of("", "plan", "src/test/resources/cases/newer-kubernetes.yaml", "-o", "json");
        Map<String, String> messages = new HashMap<>();
        run.list("unschedulable")
                .forEach(pod -> messages.put(
                        pod.get("pod").asString(), pod.get("message").asString()));

        assertThat(messages.get("wants2")).contains("Insufficient cpu");
        assertThat(messages.get("restartall")).contains("didn't match Pod's required features");
        assertThat(messages.get("gpu")).contains("does not support", "deviceclass.resource.kubernetes.io/gpu");
        assertThat(run.texts("placements", "pod")).containsExactly("s-0");
    }

    @ParameterizedTest
    @CsvSource({"1, 3, Deferred, 0", "3, 1, Deferred, 0", "3, 1, Infeasible, 1", "1, 1, Deferred, 1"})
    void aResizingPodHoldsTheLargerSizeThatItCanHave(int wanted, int held, String reason, int placed) {
        String resizing = """
        - {kind: Pod, metadata: {name: old}, spec: {nodeName: a, resources: {requests: {cpu: %d}}}, status: {phase: Running,
           resources: {requests: {cpu: %d}}, conditions: [{type: PodResizePending, status: "True", reason: %s}]}}
        """.formatted(wanted, held, reason);
        assertThat(plan(NODE.formatted("a", "")
                                + resizing
                                + POD.formatted("containers: [{resources: {requests: {cpu: 2}}}]"))
                        .list("placements"))
                .hasSize(placed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        RestartAllContainersOnContainerExits | initContainers: [{restartPolicyRules: [{action: RestartAllContainers}]}]
        UserNamespacesHostNetworkSupport     | hostNetwork: true, hostUsers: false
        VolumeBindMountOptions               | containers: [{volumeMounts: [{bindMountOptions: [noexec]}]}]
        """)
    void aPodGoesToTheNodeThatDeclaresItsFeature(String feature, String spec) {
        assertThat(plan(NODE.formatted("a", "Other") + NODE.formatted("b", feature) + POD.formatted(spec))
                        .texts("placements", "node"))
                .containsExactly("b");
    }

    @Test
    void aResourceThatADeviceClassBacksIsNamedUnlessANodeOffersIt() {
        String input =
                NODE.formatted("a", "") + POD.formatted("containers: [{resources: {limits: {example.com/gpu: 1}}}]");
        String deviceClass =
                "- {kind: DeviceClass, metadata: {name: gpus}, spec: {extendedResourceName: example.com/gpu}}\n";

        assertThat(plan(input).message("unschedulable")).contains("Insufficient example.com/gpu");
        assertThat(plan(input + deviceClass).message("unschedulable"))
                .contains("does not support example.com/gpu from DeviceClass gpus");
        assertThat(plan(input.replace("cpu: 4", "example.com/gpu: 1") + deviceClass)
                        .list("placements"))
                .hasSize(1);
    }

    @Test
    void aDriverCanKeepPodsOffNodesThatLackIt() {
        String input = NODE.formatted("a", "") + NODE.formatted("b", "")
                + POD.formatted("volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]") + """
        - {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: disks}}
        - {kind: StorageClass, metadata: {name: disks}, provisioner: disk, volumeBindingMode: WaitForFirstConsumer}
        - {kind: CSIDriver, metadata: {name: disk}, spec: {preventPodSchedulingIfMissing: true}}
        """;
        String installed = "- {kind: CSINode, metadata: {name: b}, spec: {drivers: [{name: disk}]}}\n";

        assertThat(plan(input).message("unschedulable")).contains("2 disk CSI driver is not installed on the node");
        assertThat(plan(input + installed).texts("placements", "node")).containsExactly("b");
        assertThat(plan(input.replace("Missing: true", "Missing: false")).texts("placements", "node"))
                .containsExactly("a");
    }

    private static Run plan(String input) {
        return Run.of(input, "plan", "-", "-o", "json");
    }
}
