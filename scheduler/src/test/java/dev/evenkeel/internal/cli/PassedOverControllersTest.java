package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PassedOverControllersTest {
    private static final String CODE = "unexpanded-controller";
    private static final String TEMPLATE =
            "{metadata: {labels: {app: gw}}, spec: {containers: [{name: main, image: app}]}}";

    private static String object(String apiVersion, String kind, String spec) {
        return "{apiVersion: %s, kind: %s, metadata: {name: gw, namespace: edge}, spec: {%s}}"
                .formatted(apiVersion, kind, spec.replace("POD", TEMPLATE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            batch/v1                 | CronJob               | jobTemplate: {spec: {template: POD}} | CronJob
            v1                       | ReplicationController | template: POD | ReplicationController
            apps.kruise.io/v1alpha1  | CloneSet              | template: POD | CloneSet
            apps.kruise.io/v1beta1   | StatefulSet           | template: POD | StatefulSet.apps.kruise.io
            apps.openshift.io/v1     | DeploymentConfig      | template: POD | DeploymentConfig
            serving.knative.dev/v1   | Service               | template: POD | Service.serving.knative.dev
            keda.sh/v1alpha1         | ScaledJob             | jobTargetRef: {template: POD} | ScaledJob
            jobset.x-k8s.io/v1alpha2 | JobSet                | replicatedJobs: [{template: {spec: {template: POD}}}] | JobSet
            """)
    void anObjectWithAPodTemplateIsNamed(String apiVersion, String kind, String spec, String named) {
        Run run = ClusterYaml.withNodes(1).add(object(apiVersion, kind, spec)).plan();

        assertThat(run.message(CODE)).contains("kind " + named + " is", "edge/gw");
        assertThat(run.severity(CODE)).isEqualTo("info");
    }

    @Test
    void aServiceThatIsLeftWithoutPodsIsAWarning() {
        Run run = ClusterYaml.withNodes(1)
                .service("gw", "", ClusterYaml.LOCAL_BALANCER)
                .add(object("apps.kruise.io/v1alpha1", "CloneSet", "template: POD"))
                .plan();

        assertThat(run.severity(CODE)).isEqualTo("warning");
        assertThat(run.finding(CODE).required("object").asString()).isEqualTo("CloneSet/edge/gw");
    }

    @Test
    void anOwnerOfPodsIsNamedOnceAndANodeOrAJobNever() {
        Run run = ClusterYaml.withNodes(2)
                .pods("CloneSet", "gw", "app: gw", ClusterYaml.DRAINS, 1, 1)
                .pods("Node", "n1", "app: etcd", ClusterYaml.DRAINS, 1)
                .pods("Job", "once", "app: once", ClusterYaml.DRAINS, 1)
                .audit();

        assertThat(run.message(CODE)).contains("CloneSet", "(edge/gw)");
    }

    @Test
    void aPatternOrAnOddObjectIsNoController() {
        Run run = ClusterYaml.withNodes(1)
                .add(object(
                        "kyverno.io/v1", "ClusterPolicy", "rules: [{validate: {pattern: {spec: {template: POD}}}}]"))
                .add(object("example.com/v1", "Odd", "template: {spec: {containers: 3}}, podTemplate: [1]"))
                .plan();

        assertThat(run.codes()).doesNotContain(CODE);
    }
}
