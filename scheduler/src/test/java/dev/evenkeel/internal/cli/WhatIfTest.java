package dev.evenkeel.internal.cli;

import static dev.evenkeel.internal.cli.ClusterYaml.DRAINS;
import static dev.evenkeel.internal.cli.ClusterYaml.LOCAL_BALANCER;
import static dev.evenkeel.internal.cli.ClusterYaml.ZONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhatIfTest {
    @Test
    void scalingChangesThePlanAndNotThePresent() {
        ClusterYaml scene = ClusterYaml.withNodes(3).gateway(2, 2, 2);

        Run up = scene.plan("--scale", "edge/gw=9");
        Run down = scene.plan("--scale", "edge/deployment/gw=3");

        assertThat(up.shape("gw", "current")).containsExactly(2, 2, 2);
        assertThat(up.shape("gw", "planned")).containsExactly(3, 3, 3);
        assertThat(up.texts("placements", "pod")).hasSize(3).doesNotHaveDuplicates();
        assertThat(down.shape("gw", "current")).containsExactly(2, 2, 2);
        assertThat(down.shape("gw", "planned")).containsExactly(1, 1, 1);
        assertThat(scene.plan("--scale", "edge/gw=0")
                        .service("gw")
                        .at("/planned/peak")
                        .isNull())
                .isTrue();
    }

    @Test
    void aDrainReplacesOwnedPodsKeepsDaemonsAndLosesBarePods() {
        Run plan = ClusterYaml.withNodes(3)
                .gateway(2, 2, 2)
                .service("agent", "", "")
                .pods("DaemonSet", "agent", "app: agent", DRAINS, 1, 1, 1)
                .pods("", "bare", "app: bare", DRAINS, 1)
                .plan("--drain", "n1");

        assertThat(plan.nodes("gw", "planned")).isEqualTo(Map.of("n2", 3, "n3", 3));
        assertThat(plan.nodes("agent", "planned")).containsOnlyKeys("n1", "n2", "n3");
        assertThat(plan.list("placements")).hasSize(2);
        assertThat(plan.finding("pod-lost").get("object").asString()).isEqualTo("Pod/edge/bare-0");
    }

    @Test
    void aLostZonesPodsComeBackElsewhereEvenWithoutTheirControllers() {
        Run plan = new ClusterYaml()
                .nodes(1, "a")
                .nodes(1, "b")
                .nodes(1, "c")
                .service("gw", "", LOCAL_BALANCER)
                .pods("ReplicaSet", "gw-h1", "app: gw, pod-template-hash: h1", DRAINS, 2, 2, 2)
                .pods("DaemonSet", "agent", "app: agent", DRAINS, 1, 1, 1)
                .plan("--lose-zone", "b");

        assertThat(plan.nodes("gw", "planned")).isEqualTo(Map.of("n1", 3, "n3", 3));
        assertThat(plan.list("unschedulable")).isEmpty();
    }

    @Test
    void losingTheOnlyZoneIsAnOutageThatFailsTheGate() {
        Run plan = ClusterYaml.withNodes(2).gateway(1, 1).run("plan", "--lose-zone", "a", "--fail-on", "error");

        assertThat(plan.out()).startsWith("edge/gw would be left with no pod that serves.");
        assertThat(plan.status()).isEqualTo(1);
    }

    @Test
    void addedNodesCopyAWorkerOfTheirZone() {
        Run plan = new ClusterYaml()
                .node(ZONE + ": a", 110, "taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]")
                .node(ZONE + ": a, pool: edge", 3, "unschedulable: true")
                .deployment("gw", 5, DRAINS + ", nodeSelector: {pool: edge}")
                .plan("--add-nodes", "a=1");

        assertThat(plan.texts("placements", "node")).containsExactly("a-new-1", "a-new-1", "a-new-1");
        assertThat(plan.list("unschedulable")).hasSize(2);
    }

    @Test
    void manifestsAloneArePlannedOnRoomyNodes() {
        Run plan = new ClusterYaml()
                .service("gw", "", LOCAL_BALANCER)
                .deployment("gw", 4, DRAINS + ", nodeSelector: {kubernetes.io/os: linux}")
                .controller("DaemonSet", "agent", "app: agent", "", DRAINS)
                .plan("--add-nodes", "a=2", "--add-nodes", "b=2");

        assertThat(plan.shape("gw", "planned")).containsExactly(1, 1, 1, 1);
        assertThat(plan.texts("placements", "workload"))
                .filteredOn("DaemonSet/agent"::equals)
                .hasSize(4);
        assertThat(plan.codes()).doesNotContain("missing-input");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --scale     | edge/gx=3  | there are edge/gw
            --scale     | edge/gw=-1 | not between 0 and
            --scale     | edge/gw    | NS/NAME=N
            --scale     | edge/gw=x  | 'x' is not
            --drain     | n9         | n1 and n2
            --lose-zone | b          | no node is in zone b
            --add-nodes | a=99999999 | not between 0 and
            """)
    void aWhatIfThatCannotBeIsRefused(String flag, String value, String cause) {
        Run plan = ClusterYaml.withNodes(2).gateway(1, 1).plan(flag, value);

        assertThat(plan.status()).isEqualTo(2);
        assertThat(plan.out()).isEmpty();
        assertThat(plan.err()).hasLineCount(1).contains(flag, cause);
    }
}
