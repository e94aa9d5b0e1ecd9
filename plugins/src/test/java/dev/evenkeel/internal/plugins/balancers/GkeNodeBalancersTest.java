package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GkeNodeBalancersTest {
    private static final String WEIGHTED = "~weighted-load-balancing:pods-per-node";

    private final Balancer pool = new GkeTargetPool();
    private final Balancer passthrough = new GkePassthrough();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                            |          |                                      | true  | 24 | per-node
            external-legacy |          |                                      | true  | 24 | per-node
                            | netlb-v1 | cloud.google.com/l4-rbs:enabled      | true  | 24 | per-node
                            | netlb-v1 | ~target-pool:a1                      | true  | 24 | per-node
            internal-legacy |          |                                      | false | 24 | per-node
                            | ilb-v1   | ~load-balancer-type:Internal         | false | 24 | per-node
                            | ilb-v2   | ~load-balancer-type:Internal         | false | 6  | per-pod
            internal        |          | ~internal-load-balancer-subnet:a     | false | 6  | per-pod
            external        |          |                                      | false | 6  | per-pod
                            | netlb-v2 |                                      | false | 6  | per-pod
                            | netlb-v3 |                                      | false | 6  | per-pod
                            |          | cloud.google.com/l4-rbs:enabled      | false | 6  | per-pod
            """)
    void tellsTheControllersApart(
            @Nullable String kind,
            @Nullable String finalizer,
            @Nullable String annotations,
            boolean isPool,
            int fall,
            String splitWithWeights) {
        ServiceSketch service = service(annotations)
                .stored()
                .spec("loadBalancerClass", kind == null ? "" : "networking.gke.io/l4-regional-" + kind)
                .finalizer("gke.networking.io/l4-" + finalizer);
        Balancer owner = isPool ? pool : passthrough;
        boolean legacy = splitWithWeights.equals("per-node");

        Balancing plain = service.behind(owner);
        assertThat(service.isBehind(isPool ? passthrough : pool)).isFalse();
        assertThat(List.of(plain.split(), plain.fallSeconds(), plain.assumptions(), plain.caveats()))
                .isEqualTo(List.of("per-node", fall, List.of(), List.of()));
        assertThat(plain.remedies().getFirst().fix().contains("recreate the Service"))
                .isEqualTo(legacy);

        Balancing weighted = service.annotatedAll(GkeMarks.PREFIX, WEIGHTED).behind(owner);
        assertThat(weighted.split()).isEqualTo(splitWithWeights);
        assertThat(weighted.caveats()).hasSize(legacy ? 1 : 0);
    }

    @Test
    void aManifestDoesNotSayWhichControllerWillTakeIt() {
        assertThat(service(null).behind(pool).assumptions())
                .singleElement()
                .asString()
                .contains("target pool");
        assertThat(service("cloud.google.com/load-balancer-type:internal")
                        .behind(passthrough)
                        .assumptions())
                .singleElement()
                .asString()
                .contains("subsetting");
        assertThat(service(WEIGHTED).behind(passthrough).caveats())
                .singleElement()
                .asString()
                .contains("l4-rbs: enabled");
    }

    @Test
    void annotationsCountForNothingInAnotherCloud() {
        assertThat(ServiceSketch.on("aws")
                        .annotatedAll(GkeMarks.PREFIX, WEIGHTED + " cloud.google.com/l4-rbs:enabled")
                        .isBehind(passthrough))
                .isFalse();
    }

    @Test
    void eachChoosesItsNodes() {
        UnaryOperator<ServiceSketch> nodes = service -> service.node("plain", Map.of())
                .node("upgrading", Map.of("operation.gke.io/type", "drain"))
                .node("not-excluded", Map.of(Exclusions.EXCLUDE, "false"))
                .node("leaving", Map.of(), "ToBeDeletedByClusterAutoscaler");

        assertThat(nodes.apply(service(null)).targetsOf(pool)).containsExactly("plain", "upgrading", "not-excluded");
        assertThat(nodes.apply(service(null))
                        .finalizer("gke.networking.io/l4-netlb-v2")
                        .targetsOf(passthrough))
                .containsExactly("plain", "upgrading");
        assertThat(nodes.apply(service(null))
                        .finalizer("gke.networking.io/l4-netlb-v3")
                        .targetsOf(passthrough))
                .containsExactly("plain");
    }

    @Test
    void namesAWeightingThatItDoesNotKnow() {
        assertThat(service("cloud.google.com/l4-rbs:enabled ~weighted-load-balancing:true")
                        .behind(passthrough)
                        .caveats())
                .singleElement()
                .asString()
                .contains("weighted-load-balancing");
    }

    private static ServiceSketch service(@Nullable String annotations) {
        return ServiceSketch.on("gce").annotatedAll(GkeMarks.PREFIX, annotations);
    }
}
