package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Meta;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GkeNegTest {
    private static final String GOOGLE = "cloud.google.com/";
    private static final String STAMP = "~neg:{\"ingress\":true}";

    private final Balancer neg = new GkeNeg();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ClusterIP    | false | ~neg:{"ingress":true}                                                      | true
            ClusterIP    | true  | ~neg:{"ingress":true}                                                      | false
            LoadBalancer | false | ~neg:{"ingress":true}                                                      | false
            ClusterIP    | false | ~neg:{"ingress":false}                                                     | false
            LoadBalancer | true  | ~neg:{"exposed_ports":{"80":{}}}                                           | true
            LoadBalancer | true  | ~neg:{"ingress":true} ~neg-status:{"network_endpoint_groups":{"0":"a"}}    | false
            LoadBalancer | true  | ~neg-status:{"network_endpoint_groups":{"0":"a","80":"b"}}                 | true
            """)
    void tellsAGroupOfPodsFromAStampAndFromAGroupOfNodes(
            String type, boolean stored, String annotations, boolean recognised) {
        ServiceSketch service = service(annotations).spec("type", type);

        assertThat((stored ? service.stored() : service).isBehind(neg)).isEqualTo(recognised);
    }

    @ParameterizedTest
    @CsvSource({"'', true", "gce-internal, true", "nginx, false"})
    void anIngressOfGooglesMakesTheStampCount(String ingressClass, boolean recognised) {
        assertThat(service(STAMP)
                        .stored()
                        .related(
                                "Ingress",
                                Meta.of("edge", "web")
                                        .withAnnotations(Map.of("kubernetes.io/ingress.class", ingressClass)),
                                Map.of("defaultBackend", Map.of("service", Map.of("name", "gw"))),
                                Map.of())
                        .isBehind(neg))
                .isEqualTo(recognised);
    }

    @Test
    void theSlowestBackendConfigSetsTheTimings() {
        ServiceSketch service = service(STAMP + " ~backend-config:{\"default\":\"quick\",\"ports\":{\"443\":\"slow\"}}")
                .related(
                        "BackendConfig",
                        Meta.of("edge", "quick"),
                        Map.of("healthCheck", Map.of("checkIntervalSec", 2)),
                        Map.of());

        Balancing partly = service.behind(neg);
        assertThat(List.of(partly.riseSeconds(), partly.fallSeconds())).containsExactly(20, 60);
        assertThat(partly.assumptions()).anyMatch(clause -> clause.contains("BackendConfig slow"));

        Balancing found = service.related(
                        "BackendConfig",
                        Meta.of("edge", "slow"),
                        Map.of("healthCheck", Map.of("checkIntervalSec", 30, "unhealthyThreshold", 4)),
                        Map.of())
                .behind(neg);
        assertThat(List.of(found.riseSeconds(), found.fallSeconds())).containsExactly(30, 120);
    }

    @Test
    void reachesPodsOnAnyNode() {
        assertThat(service(STAMP)
                        .node("excluded", Map.of(Exclusions.EXCLUDE, ""))
                        .targetsOf(neg))
                .containsExactly("excluded");
    }

    private static ServiceSketch service(String annotations) {
        return ServiceSketch.on("gce").spec("type", "ClusterIP").annotatedAll(GOOGLE, annotations);
    }
}
