package dev.evenkeel.internal.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodStatus;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.engine.Plugins;
import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.testing.Sketch;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficModelTest {
    private static final String AWS = "service.beta.kubernetes.io/aws-load-balancer-";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LOAD_BALANCER | true  |       |                                                          | per-node     | 20
            LOAD_BALANCER | false | aws   |                                                          | per-pod      | 0
            LOAD_BALANCER | true  | aws   |                                                          | per-zone     | 60
            LOAD_BALANCER | true  | aws   | ~cross-zone-load-balancing-enabled:true                  | per-node     | 60
            LOAD_BALANCER | true  |       | ~type:nlb                                                | per-zone     | 20
            LOAD_BALANCER | true  |       | ~type:external ~attributes:load_balancing.cross_zone.enabled=true | per-node | 20
            LOAD_BALANCER | true  |       | ~type:nlb ~cross-zone-load-balancing-enabled:true ~target-group-attributes:a=b,load_balancing.cross_zone.enabled=false | per-zone | 20
            LOAD_BALANCER | false |       | ~nlb-target-type:ip                                      | per-zone-pod | 30
            LOAD_BALANCER | true  |       | ~type:nlb-ip ~cross-zone-load-balancing-enabled:true     | per-pod      | 30
            LOAD_BALANCER | true  | gce   |                                                          | per-node     | 24
            LOAD_BALANCER | true  | gce   | networking.gke.io/weighted-load-balancing:pods-per-node  | per-pod      | 6
            CLUSTER_IP    | false | gce   | cloud.google.com/neg:{"ingress":true}                    | per-pod      | 60
            LOAD_BALANCER | true  | azure |                                                          | per-node     | 10
            LOAD_BALANCER | true  |       | evenkeel.dev/traffic-split:single-node                   | single-node  | 20
            LOAD_BALANCER | true  |       | evenkeel.dev/traffic-split:per-nod                       | per-node     | 20
            NODE_PORT     | true  | aws   |                                                          | per-node     | 0
            CLUSTER_IP    | false |       |                                                          | per-pod      | 0
            """)
    void infersTheSplitAndTheFallTime(
            Service.Type type, boolean local, String cloud, String annotated, String split, int fallSeconds) {
        Map<String, String> annotations = annotated == null
                ? Map.of()
                : Arrays.stream(annotated.replace("~", AWS).split(" "))
                        .map(pair -> pair.split(":", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        Service service = new Service(
                Meta.of(Sketch.NAMESPACE, "gw").withAnnotations(annotations),
                Sketch.selecting("gw"),
                type,
                false,
                false,
                local,
                false,
                "",
                "",
                false);

        TrafficPath path = model(onCloud(cloud)).of(service).paths().getFirst();

        assertThat(path.split().name()).isEqualTo(split);
        assertThat(path.fallSeconds()).isEqualTo(fallSeconds);
    }

    @Test
    void theNegAnnotationThatGkeStampsOnEveryServiceDoesNotHideALocalBalancer() {
        Meta stored = new Meta(
                Sketch.NAMESPACE,
                "gw",
                "uid",
                "1",
                Map.of(),
                Map.of("cloud.google.com/neg", "{\"ingress\":true}"),
                null,
                Instant.EPOCH,
                false);
        Service service = new Service(
                stored, Sketch.selecting("gw"), Service.Type.LOAD_BALANCER, false, false, true, false, "", "", false);

        assertThat(model(onCloud("gce")).of(service).paths().getFirst().split().name())
                .isEqualTo("per-node");
    }

    /** Zones of two nodes each, holding 2 1 / 1 0 / 0 0 pods. */
    @ParameterizedTest
    @CsvSource({
        "per-node, 0.16667, 0.33333, 0.33333", "per-zone, 0.125, 0.25, 0.5", "per-pod, 0.25, 0.25, 0.25",
        "per-zone-pod, 0.16667, 0.16667, 0.5", "single-node, 0, 1, 0", "zone-local, 0.19444, 0.19444, 0.41667",
        "node-local, 0.16667, 0.25, 0.41667"
    })
    void sharesFollowTheSplit(String split, double paired, double lone, double loneInItsZone) {
        Service service = Sketch.localService("gw", Sketch.selecting("gw"), Map.of(Splits.ANNOTATION, split));

        Load load = model(new Sketch()
                        .roomyZones(2, 2, 2)
                        .deployment("gw", Sketch.oneCore().build(), 0, 2, 1, 1))
                .serving(service);

        assertThat(load.shares().values().stream()
                        .mapToDouble(Double::doubleValue)
                        .toArray())
                .containsExactly(new double[] {paired, paired, lone, loneInItsZone}, within(1e-4));
        assertThat(load.peak()).isCloseTo(4 * Math.max(lone, loneInItsZone), within(1e-3));
    }

    @Test
    void aPodOnAnExcludedNodeGetsNothing() {
        Sketch sketch = new Sketch()
                .roomyZones(2)
                .deployment("gw", Sketch.oneCore().build(), 0, 1, 1)
                .edit(
                        Node.class,
                        node -> node.withMeta(node.meta()
                                .withLabels(Map.of(
                                        "node.kubernetes.io/exclude-from-external-load-balancers",
                                        node.name().equals("n00") ? "" : "false"))));

        Load load = model(sketch).serving(Sketch.localService("gw", Sketch.selecting("gw"), Map.of()));

        assertThat(load.shares()).containsExactly(Map.entry("gw-0", 0.0), Map.entry("gw-1", 1.0));
        assertThat(load.excludedNodes()).containsExactly("n00");
    }

    @Test
    void aServiceWithTwoPathsIsJudgedOnTheWorse() {
        Service service = new Service(
                Meta.of(Sketch.NAMESPACE, "gw"),
                Sketch.selecting("gw"),
                Service.Type.LOAD_BALANCER,
                false,
                false,
                true,
                false,
                "",
                "PreferClose",
                false);

        Load load = model(new Sketch()
                        .roomyZones(3, 3)
                        .deployment("gw", Sketch.oneCore().build(), 0, 1, 1, 1, 1))
                .serving(service);

        assertThat(load.path().split().name()).isEqualTo("zone-local");
        assertThat(load.peak()).isCloseTo(2, within(1e-9));
    }

    @Test
    void startingPodsCountInAPlanButDoNotServe() {
        TrafficModel model = model(new Sketch()
                .roomyZones(2)
                .deployment("gw", Sketch.oneCore().build(), 0, 2, 1)
                .edit(Pod.class, pod -> pod.withStatus(PodStatus.PENDING)));
        Service service = Sketch.localService("gw", Sketch.selecting("gw"), Map.of());

        assertThat(model.serving(service).peak()).isNull();
        assertThat(model.planned(service).peak()).isCloseTo(1.5, within(1e-9));
    }

    private static Sketch onCloud(String cloud) {
        return new Sketch()
                .roomyZones(1)
                .edit(
                        Node.class,
                        node -> new Node(
                                node.meta(),
                                node.allocatable(),
                                List.of(),
                                false,
                                cloud == null ? "" : cloud + "://id"));
    }

    private static TrafficModel model(Sketch sketch) {
        return new Engine(ClusterState.of(sketch.objects()), Plugins.builtIn()).traffic();
    }
}
