package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutagesTest {
    private static final String UNREADY =
            "{apiVersion: v1, kind: Pod, metadata: {name: gw-0, namespace: edge, labels: {app: gw}},"
                    + " spec: {nodeName: n1, containers: [{name: main}]}, status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}";

    @ParameterizedTest
    @CsvSource({
        "audit no-ready-pod --fail-on error, no-serving-pod, default/gw has no pod that serves.",
        "plan no-ready-pod --fail-on error, no-serving-pod, default/gw has no pod that serves.",
        "audit no-ready-pod --max-peak 2, where no pod serves, default/gw has no pod that serves.",
        "plan no-ready-pod --max-peak 2, where no pod serves, default/gw has no pod that serves.",
        "audit all-nodes-excluded-cluster --fail-on error, no-serving-pod, default/gw has no pod that serves.",
        "audit selector-matches-nothing --fail-on warning, selector-unmatched, Service/default/gw: No pod or template",
        "audit agent-misses-tainted-node --fail-on error, callers-cut-off, default/agent drops the connections made on 1 node",
        "plan drain-blocked-by-pdb --drain a1 --fail-on warning, drain-blocked, PodDisruptionBudget/default/gw: The budget needs"
    })
    void anOutageFailsTheGateAndLeadsTheReport(String command, String complaint, String headline) {
        Run run = onCase(command);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains(complaint);
        assertThat(run.out()).startsWith(headline).doesNotContain("Traffic is even");
    }

    @Test
    void underPolicyClusterOneTargetedNodeIsEnough() {
        Run audit = new ClusterYaml()
                .node("node.kubernetes.io/exclude-from-external-load-balancers: ''", 110, "")
                .nodes(1, "a")
                .service("gw", "", "type: LoadBalancer")
                .running("gw", ClusterYaml.DRAINS, 2, 0)
                .audit("--fail-on", "error");

        assertThat(audit.peak("gw", "current")).isEqualTo(1);
    }

    @Test
    void aPlanThatPlacesTheFirstPodsIsNoOutage() {
        ClusterYaml cluster = ClusterYaml.withNodes(2)
                .service("gw", "", ClusterYaml.LOCAL_BALANCER)
                .deployment("gw", 2, ClusterYaml.DRAINS);

        assertThat(cluster.audit("--max-peak", "1").codes()).doesNotContain("no-serving-pod", "selector-unmatched");
        assertThat(cluster.plan("--max-peak", "1").codes()).doesNotContain("no-serving-pod");
        assertThat(cluster.run("plan", "--max-peak", "1", "--lose-zone", "a").status())
                .isEqualTo(1);
    }

    @Test
    void oneReadyPodIsNoOutage() {
        assertThat(ClusterYaml.withNodes(2).gateway(0, 1).add(UNREADY).audit().codes())
                .doesNotContain("no-serving-pod");
    }

    @Test
    void anUnmatchedSelectorNamesTheLabelThatIsMissing() {
        assertThat(onCase("audit selector-matches-nothing -o json").fix("selector-unmatched"))
                .contains("Deployment gw lack only component=controller");
    }

    @Test
    void aWorkloadScaledToZeroStillMatches() {
        Run audit = ClusterYaml.withNodes(1)
                .service("gw", "", ClusterYaml.LOCAL_BALANCER)
                .deployment("gw", 0, ClusterYaml.DRAINS)
                .audit();

        assertThat(audit.codes()).doesNotContain("selector-unmatched", "no-serving-pod");
    }

    @ParameterizedTest
    @CsvSource({
        "minAvailable: 2, 110, false",
        "minAvailable: 3, 110, true",
        "maxUnavailable: 0, 110, true",
        "maxUnavailable: 1, 2, false",
        "maxUnavailable: 1, 1, true"
    })
    void aDrainIsBlockedOnlyIfSomeEvictionIsRefusedForGood(String demand, int slotsElsewhere, boolean blocked) {
        Run plan = ClusterYaml.withNodes(1)
                .nodeWithSlots(slotsElsewhere)
                .gateway(2, 1)
                .add(
                        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: gw, namespace: edge}, spec: {selector: {matchLabels: {app: gw}}, "
                                + demand + "}}")
                .plan("--drain", "n1");

        assertThat(plan.codes().contains("drain-blocked")).isEqualTo(blocked);
    }

    @Test
    void aTypedPodThatItsDeploymentBringsBackIsNotLost() {
        Run plan = onCase("plan drain-false-pod-lost --drain a1 --fail-on warning -o json");

        assertThat(plan.codes()).doesNotContain("pod-lost");
        assertThat(plan.texts("placements", "node")).containsExactly("b1");
    }

    @Test
    void evenOnAGuessSaysWhatWasAssumed() {
        ClusterYaml cluster = ClusterYaml.withNodes(2).gateway(1, 1);

        assertThat(cluster.run("audit").out().replace('\n', ' '))
                .contains("has a serving pod, assuming that the balancer weighs nodes equally.");
        assertThat(cluster.audit().service("gw").at("/balancer/basis").asString())
                .isEqualTo("assumed");
        cluster.policy("gw", "traffic: {split: per-node, riseSeconds: 3, fallSeconds: 4}");
        assertThat(cluster.run("audit").out()).doesNotContain("assum");
        assertThat(cluster.audit().service("gw").get("balancer").toString())
                .contains("\"basis\":\"declared\"", "\"riseSeconds\":3", "\"fallSeconds\":4");
    }

    @Test
    void hintsThatAreOffAreNamedWithCountsThatHaveThem() {
        Run plan = onCase("plan topology-hints-off -o json");

        assertThat(plan.list("moves")).isEmpty();
        assertThat(plan.message("topology-hints-off")).contains("11 endpoints");
        assertThat(plan.fix("topology-hints-off")).startsWith("Run 10 or 12 replicas");
    }

    @Test
    void hintsThatAreOnCanBeUnevenAndNoMoveHelps() {
        Run plan = onCase("plan topology-hints-off --scale default/gw=10 -o json");

        assertThat(plan.peak("gw", "planned")).isEqualTo(1.111111);
        assertThat(plan.list("moves")).isEmpty();
        assertThat(plan.codes()).doesNotContain("topology-hints-off");
    }

    @Test
    void aBudgetThatNoReplicaCountSatisfiesIsNamed() {
        Run plan = ClusterYaml.withNodes(2)
                .gateway(1, 1)
                .add(
                        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: gw, namespace: edge}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: gw}}}}")
                .plan("--drain", "n1");

        assertThat(plan.fix("drain-blocked")).startsWith("No number of replicas helps");
    }

    @Test
    void aTypoInASelectorsOnlyLabelNamesTheWorkload() {
        Run audit = ClusterYaml.withNodes(1)
                .service("gw", "app: gww", "", "type: ClusterIP")
                .running("gw", ClusterYaml.DRAINS, 1)
                .audit();

        assertThat(audit.fix("selector-unmatched")).contains("Deployment gw");
    }

    @Test
    void stickyClientsAreNotCalledEvenWithoutAWord() {
        assertThat(ClusterYaml.withNodes(2)
                        .service("gw", "", "sessionAffinity: ClientIP")
                        .running("gw", ClusterYaml.DRAINS, 1, 1)
                        .run("audit")
                        .out())
                .contains("assuming that the clients");
    }

    private static Run onCase(String command) {
        String[] words = command.split(" ");
        words[1] = "src/test/resources/cases/" + words[1] + ".yaml";
        return Run.of("", words);
    }
}
