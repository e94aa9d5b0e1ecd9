package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DaemonSetRolloutTest {
    private static final String CASES = "src/test/resources/cases/";
    private static final String SURGE = "rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}";
    private static final String LOCAL_NODE_PORT = "type: NodePort, externalTrafficPolicy: Local";

    @Test
    void aSurgePodNeverGetsTheHostPort() {
        Run run = Run.of("", "audit", CASES + "daemonset-surge-hostport.yaml", "-o", "json");
        assertThat(run.message("rollout-deadlock")).contains("host port 80");
        assertThat(run.fix("rollout-deadlock")).contains("maxSurge: 0");
        assertThat(run.codes()).doesNotContain("rollout-gap");
    }

    @Test
    void anUncheckedNodePortIsLeftWithoutAPod() {
        String file = CASES + "daemonset-rollout-gap.yaml";
        assertThat(Run.of("", "audit", file, "-o", "json").fix("rollout-gap")).contains("maxSurge: 1");
        assertThat(Run.of("", "audit", file, "--fail-on", "warning").status()).isEqualTo(1);
    }

    @Test
    void aGapNeedsCallersThatAreTiedToTheNode() {
        assertThat(audit("", "", "", "internalTrafficPolicy: Local").message("rollout-gap"))
                .contains("internalTrafficPolicy");
        assertThat(audit("", "", "", "type: NodePort").codes()).doesNotContain("rollout-gap");
        assertThat(audit("", "", "", "type: LoadBalancer, externalTrafficPolicy: Local")
                        .codes())
                .doesNotContain("rollout-gap");
    }

    @Test
    void surgeAndOnDeleteLeaveNoGap() {
        assertThat(audit(SURGE, "", "", LOCAL_NODE_PORT).codes()).doesNotContain("rollout-gap", "rollout-deadlock");
        assertThat(audit("type: OnDelete", "", "", LOCAL_NODE_PORT).codes())
                .doesNotContain("rollout-gap", "rollout-deadlock");
    }

    @Test
    void aWebHostPortIsAWarningAndAnAgentsIsNot() {
        Run web = audit("", "hostNetwork: true,", "ports: [{containerPort: 9100}, {containerPort: 443}]", "");
        assertThat(web.severity("rollout-gap")).isEqualTo("warning");
        assertThat(web.fix("rollout-gap")).contains("maxSurge would hang");
        assertThat(audit("", "hostNetwork: true,", "ports: [{containerPort: 9100}]", "")
                        .severity("rollout-gap"))
                .isEqualTo("info");
    }

    @Test
    void antiAffinityBlocksASurgeUnlessItIsPerRevision() {
        String term =
                "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: gw}}, %s}]}},";
        assertThat(audit(SURGE, term.formatted(""), "", "").message("rollout-deadlock"))
                .contains("anti-affinity");
        assertThat(audit(SURGE, term.formatted("matchLabelKeys: [controller-revision-hash]"), "", "")
                        .codes())
                .doesNotContain("rollout-deadlock");
    }

    @Test
    void aFullNodeBlocksASurgeUnlessThePodCanPreempt() {
        String requests = "resources: {requests: {cpu: 2}}";
        assertThat(audit(SURGE, "", requests, "").message("rollout-deadlock")).contains("no room for both on n1");
        assertThat(audit(SURGE, "priority: 10,", requests, "").codes()).doesNotContain("rollout-deadlock");
    }

    private static Run audit(String strategy, String podSpec, String container, String service) {
        String pod = "containers: [{name: c, " + container + "}]";
        return Run.of("""
        - {kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4}}}
        - {kind: Pod, metadata: {name: other}, spec: {nodeName: n1, containers: [{name: c, resources: {requests: {cpu: 1}}}]}}
        - {kind: DaemonSet, metadata: {name: gw}, spec: {updateStrategy: {%1$s}, template: {metadata: {labels: {app: gw}}, spec: {%2$s}}}}
        - {kind: Pod, metadata: {name: gw-0, labels: {app: gw}}, spec: {nodeName: n1, %2$s}}
        - {kind: Service, metadata: {name: gw}, spec: {selector: {app: gw}, ports: [{port: 80}], %3$s}}
        """.formatted(strategy, podSpec + pod, service), "audit", "-", "-o", "json");
    }
}
