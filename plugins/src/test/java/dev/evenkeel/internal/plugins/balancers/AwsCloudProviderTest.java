package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsCloudProviderTest {
    private final Balancer provider = new AwsCloudProvider();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                                       | aws-clb | per-zone | 20 | 60
            ~cross-zone-load-balancing-enabled:true                    | aws-clb | per-node | 20 | 60
            ~healthcheck-interval:5 ~healthcheck-healthy-threshold:3   | aws-clb | per-zone | 15 | 30
            ~type:nlb ~backend-protocol:tcp ~ssl-negotiation-policy:x  | aws-nlb | per-zone | 20 | 20
            ~type:nlb ~healthcheck-unhealthy-threshold:4               | aws-nlb | per-zone | 20 | 40
            ~type:nlb ~nlb-target-type:instance                        | aws-nlb | per-zone | 20 | 20
            """)
    void readsItsSettings(@Nullable String annotations, String name, String split, int rise, int fall) {
        Balancing found = service(annotations).behind(provider);

        assertThat(List.of(found.name(), found.split(), found.riseSeconds(), found.fallSeconds()))
                .isEqualTo(List.of(name, split, rise, fall));
        assertThat(found.assumptions()).isEmpty();
        assertThat(found.caveats()).isEmpty();
        assertThat(found.unwarned()).isEmpty();
    }

    @Test
    void leavesOthersTheirServices() {
        assertThat(service("~type:external").isBehind(provider)).isFalse();
        assertThat(service(null).spec("loadBalancerClass", "example.com/lb").isBehind(provider))
                .isFalse();
        assertThat(ServiceSketch.on("gce")
                        .annotatedAll(AwsNlb.PREFIX, "~type:nlb")
                        .isBehind(provider))
                .isFalse();
        assertThat(ServiceSketch.nowhere().isBehind(provider)).isFalse();
    }

    @Test
    void aManifestMayYetGoToTheController() {
        assertThat(ServiceSketch.on("aws").behind(provider).assumptions())
                .singleElement()
                .asString()
                .contains("claims the Service");
    }

    @ParameterizedTest
    @CsvSource({
        "~nlb-target-type:ip, recreate the Service",
        "~attributes:load_balancing.cross_zone.enabled=true, cross-zone-load-balancing-enabled",
        "~target-group-attributes:load_balancing.cross_zone.enabled=true, Remove the other attributes"
    })
    void warnsOfTheControllersSettings(String annotation, String fix) {
        Balancing found = service("~type:nlb " + annotation).behind(provider);

        assertThat(found.split()).isEqualTo("per-zone");
        assertThat(found.caveats())
                .singleElement()
                .extracting(Balancing.Caveat::fix)
                .asString()
                .contains(fix);
    }

    @ParameterizedTest
    @CsvSource({
        "~healthcheck-port:traffic-port, true",
        "~healthcheck-port:10256, true",
        "~healthcheck-protocol:TCP, true",
        "~healthcheck-port:31000 ~healthcheck-protocol:http ~healthcheck-path:/x, false"
    })
    void onlyAnHttpCheckOfTheHealthCheckNodePortWarnsOfAPodsEnd(String annotations, boolean unwarned) {
        assertThat(service(annotations)
                        .spec("healthCheckNodePort", 31000)
                        .behind(provider)
                        .unwarned()
                        .isPresent())
                .isEqualTo(unwarned);
    }

    @Test
    void aTargetLabelWithoutAValueMatchesAnyAndKarpentersTaintMeansNothing() {
        assertThat(service("~target-node-labels:edge,tier=a")
                        .node("both", Map.of("edge", "x", "tier", "a"), "karpenter.sh/disrupted")
                        .node("other-tier", Map.of("edge", "x", "tier", "b"))
                        .node("no-edge", Map.of("tier", "a"))
                        .node("leaving", Map.of("edge", "x", "tier", "a"), "ToBeDeletedByClusterAutoscaler")
                        .targetsOf(provider))
                .containsExactly("both");
    }

    @Test
    void advisesTheLeastChangeFirst() {
        assertThat(service(null).behind(provider).remedies())
                .satisfiesExactly(
                        first -> assertThat(first.fix())
                                .contains("cross-zone-load-balancing-enabled")
                                .doesNotContain("recreate"),
                        second -> assertThat(second.fix()).contains("recreate the Service", "nlb-target-type: ip"));
    }

    private static ServiceSketch service(@Nullable String annotations) {
        return ServiceSketch.on("aws").stored().annotatedAll(AwsNlb.PREFIX, annotations);
    }
}
