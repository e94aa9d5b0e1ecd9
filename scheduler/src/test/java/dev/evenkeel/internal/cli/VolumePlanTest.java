package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Offline nothing binds a claim between one pod and the next, yet each volume must serve only one. */
class VolumePlanTest {
    private static final String CLUSTER = """
            {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {disks: one, zone: a}}, status: {allocatable: {pods: 9}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {disks: two, zone: a}}, status: {allocatable: {pods: 9}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {zone: b}}, status: {allocatable: {pods: 9}}}
            ---
            apiVersion: storage.k8s.io/v1
            kind: StorageClass
            metadata: {name: local}
            provisioner: kubernetes.io/no-provisioner
            volumeBindingMode: WaitForFirstConsumer
            ---
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: db}
            spec:
              replicas: 4
              podManagementPolicy: Parallel
              selector: {matchLabels: {app: db}}
              template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db}]}}
              volumeClaimTemplates:
              - metadata: {name: data}
                spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            """;

    private static String volume(String name, String label, String value) {
        return """
                ---
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: %s}
                spec:
                  storageClassName: local
                  capacity: {storage: 1Gi}
                  accessModes: [ReadWriteOnce]
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}
                """.formatted(name, label, value);
    }

    @Test
    void aNodeTakesAsManyPodsAsItHasVolumes() {
        Run plan = Run.of(
                CLUSTER + volume("v1", "disks", "one") + volume("v2", "disks", "two") + volume("v3", "disks", "two"),
                "plan",
                "-o",
                "json",
                "-");

        assertThat(plan.texts("placements", "node")).containsExactlyInAnyOrder("n1", "n2", "n2");
        assertThat(plan.texts("unschedulable", "message"))
                .containsExactly(
                        "0/3 nodes are available: 3 node(s) didn't find available persistent volumes to bind.");
    }

    @Test
    void aVolumeThatSeveralNodesReachStillServesOnePod() {
        Run plan = Run.of(CLUSTER + volume("v1", "zone", "a"), "plan", "-o", "json", "-");

        assertThat(plan.texts("placements", "node")).singleElement().isIn("n1", "n2");
        assertThat(plan.list("unschedulable")).hasSize(3);
    }

    @Test
    void aRunningPodWhoseClaimIsNotInTheDumpIsExplained() {
        Run explain = Run.of("""
                {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 9}}}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: db}
                spec: {nodeName: n1, containers: [{name: db}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
                """, "explain", "default/db", "-o", "json", "-");

        assertThat(explain.list("nodes")).singleElement().asString().contains("volume-claims", "not found");
    }
}
