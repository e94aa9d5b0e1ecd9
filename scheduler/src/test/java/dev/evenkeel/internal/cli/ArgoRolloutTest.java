package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgoRolloutTest {
    private static final String CASES = "src/test/resources/cases/";
    private static final String BLUE_GREEN = "strategy: {blueGreen: {activeService: gw, previewService: next}}";
    private static final String TEMPLATE =
            "selector: {matchLabels: {app: gw}}, template: {metadata: {labels: {app: gw}}, spec: {" + ClusterYaml.DRAINS
                    + "}}";

    private static String labels(String hash) {
        return "app: gw, rollouts-pod-template-hash: " + hash;
    }

    private static String rollout(String spec) {
        return "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: gw, namespace: edge,"
                + " annotations: {rollout.argoproj.io/revision: '2'}}, spec: {%s}}".formatted(spec);
    }

    /** Adds revision 1 or 2 of the Rollout, whose hash is {@code h1} or {@code h2}. */
    private static ClusterYaml revision(ClusterYaml cluster, int number, int... podsPerNode) {
        String labels = labels("h" + number);
        return cluster.add("""
                {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: gw-h%1$s, namespace: edge,
                  annotations: {rollout.argoproj.io/revision: '%1$s'},
                  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: gw, controller: true}]},
                  spec: {replicas: %2$s, selector: {matchLabels: {%3$s}}, template: {metadata: {labels: {%3$s}}, spec: {%4$s}}}}""".formatted(number, Arrays.stream(podsPerNode).sum(), labels, ClusterYaml.DRAINS))
                .pods("ReplicaSet", "gw-h" + number, labels, ClusterYaml.DRAINS, podsPerNode);
    }

    /** Revision 1 is behind the Service {@code gw}, and revision 2 behind {@code next}. */
    private static ClusterYaml updating(String strategy, int[] first, int[] second) {
        ClusterYaml cluster = ClusterYaml.withNodes(3)
                .add(rollout("replicas: 6, " + TEMPLATE + ", " + strategy))
                .service("gw", labels("h1"), "", ClusterYaml.LOCAL_BALANCER)
                .service("next", labels("h2"), "", ClusterYaml.LOCAL_BALANCER);
        return revision(revision(cluster, 1, first), 2, second);
    }

    private static ClusterYaml borrowing(String scaleDown, String strategy) {
        return ClusterYaml.withNodes(3)
                .service("gw", "", ClusterYaml.LOCAL_BALANCER)
                .add(rollout(
                        "replicas: 6, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: gw, scaleDown: %s}, %s"
                                .formatted(scaleDown, strategy)));
    }

    private static int planned(Run run, String service) {
        return run.shape(service, "planned").stream()
                .mapToInt(Integer::intValue)
                .sum();
    }

    @Test
    void itsPodsAreNotMovedAndTheReportNamesIt() {
        Run run = Run.of("", "plan", CASES + "argo-bluegreen.yaml", "-o", "json");

        assertThat(run.peak("gw", "planned")).isEqualTo(2.0);
        assertThat(run.shape("gw", "planned")).containsExactly(3, 2, 1);
        assertThat(run.list("moves")).isEmpty();
        assertThat(run.message("move-blocked")).contains("Argo Rollout gw", "not moved yet");
    }

    @Test
    void aManifestIsPlacedAndJudged() {
        Run run = Run.of(
                "",
                "plan",
                CASES + "argo-rollout-manifest.yaml",
                "--add-nodes",
                "a=2,b=2,c=2",
                "--max-peak",
                "1.1",
                "--fail-on",
                "warning");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("6 pods placed");
        assertThat(run.err()).contains("drain-too-short on Rollout/default/gw").doesNotContain("--max-peak");
    }

    @Test
    void itIsScaledWithoutAMove() {
        Run run = Run.of("", "plan", CASES + "argo-bluegreen.yaml", "--scale", "default/gw=9", "-o", "json");

        assertThat(run.shape("gw", "planned")).containsExactly(3, 3, 3);
        assertThat(run.list("moves")).isEmpty();
    }

    @Test
    void itIsNamedWhenOnlyItsPodsAreKnown() {
        Run run = ClusterYaml.withNodes(3)
                .service("gw", "", ClusterYaml.LOCAL_BALANCER)
                .pods("ReplicaSet", "gw-h1", labels("h1"), ClusterYaml.DRAINS, 3, 2, 1)
                .plan();

        assertThat(run.list("moves")).isEmpty();
        assertThat(run.message("move-blocked")).contains("Argo Rollout gw");
    }

    @Test
    void aPreviewIsNoSurplusAndEachColourIsEvenByItself() {
        ClusterYaml cluster = updating(BLUE_GREEN, new int[] {3, 2, 1}, new int[] {1, 2, 3});

        Run asItIs = cluster.plan();
        Run scaled = cluster.plan("--scale", "edge/gw=9");

        assertThat(asItIs.shape("gw", "planned")).containsExactly(3, 2, 1);
        assertThat(asItIs.shape("next", "planned")).containsExactly(3, 2, 1);
        assertThat(asItIs.texts("findings", "message"))
                .filteredOn(message -> message.contains("Argo Rollout gw"))
                .hasSize(2);
        assertThat(scaled.shape("gw", "planned")).containsExactly(3, 3, 3);
        assertThat(scaled.shape("next", "planned")).containsExactly(3, 3, 3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            blueGreen: {activeService: gw, previewReplicaCount: 2}                       | 6 | 12 | 2
            canary: {stableService: gw, trafficRouting: {istio: {}}}                     | 6 | 12 | 4
            canary: {stableService: gw, trafficRouting: {istio: {}}, dynamicStableScale: true} | 4 | 8 | 4
            canary: {}                                                                   | 4 | 8  | 4
            """)
    void scalingKeepsEachRevisionsShare(String strategy, int stable, int stableAfter, int nextAfter) {
        Run run = updating("strategy: {" + strategy + "}", new int[] {2, 2, stable - 4}, new int[] {1, 1})
                .plan("--scale", "edge/gw=12");

        assertThat(planned(run, "gw")).isEqualTo(stableAfter);
        assertThat(planned(run, "next")).isEqualTo(nextAfter);
    }

    @Test
    void afterAnAbortTheStableRevisionGrows() {
        Run run = updating(BLUE_GREEN, new int[] {2, 2, 2}, new int[] {}).plan("--scale", "edge/gw=9");

        assertThat(run.shape("gw", "planned")).containsExactly(3, 3, 3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            never         | canary: {}                     | 9
            onsuccess     | canary: {}                     | 6
            progressively | canary: {}                     | 6
            never         | blueGreen: {activeService: gw} | 6
            """)
    void aDeploymentLendsItsTemplate(String scaleDown, String strategy, int behindService) {
        Run run = borrowing(scaleDown, "strategy: {" + strategy + "}")
                .deployment("gw", 3, ClusterYaml.DRAINS)
                .plan();

        assertThat(planned(run, "gw")).isEqualTo(behindService);
        assertThat(run.peak("gw", "planned")).isEqualTo(1.0);
    }

    @Test
    void aMigrationKeepsThePodsOfBoth() {
        ClusterYaml cluster =
                borrowing("onsuccess", "strategy: {canary: {}}").running("gw", ClusterYaml.DRAINS, 1, 1, 1);

        assertThat(revision(cluster, 2, 1, 1, 1).plan().shape("gw", "planned")).containsExactly(3, 3, 3);
    }

    @Test
    void aMissingLenderIsNamed() {
        Run run = borrowing("never", BLUE_GREEN).plan();

        assertThat(run.severity("unexpanded-controller")).isEqualTo("warning");
        assertThat(run.message("unexpanded-controller")).contains("Deployment gw");
    }

    @Test
    void anAutoscalerSetsItsReplicas() {
        Run run = ClusterYaml.withNodes(3)
                .service("gw", "", ClusterYaml.LOCAL_BALANCER)
                .add(rollout(TEMPLATE + ", " + BLUE_GREEN))
                .add(
                        "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: gw, namespace: edge}, spec: {minReplicas: 9,"
                                + " maxReplicas: 20, scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: gw}}}")
                .plan();

        assertThat(run.shape("gw", "planned")).containsExactly(3, 3, 3);
    }
}
