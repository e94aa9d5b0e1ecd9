package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class AwsAutoModeTest {
    private final Balancer auto = new AwsAutoMode();

    @Test
    void targetsPodsByDefaultAndHasItsOwnLabelForGates() {
        Balancing found = service(null)
                .namespaceLabel("elbv2.k8s.aws/pod-readiness-gate-inject", "enabled")
                .behind(auto);

        assertThat(found.split()).isEqualTo("per-zone-pod");
        assertThat(found.readinessGate().orElseThrow().injected()).isFalse();
        assertThat(found.readinessGate().orElseThrow().fix())
                .contains("edge eks.amazonaws.com/pod-readiness-gate-inject=enabled");
    }

    @Test
    void takesCrossZoneBalancingFromTheAttributesAlone() {
        Balancing ignored = service("~cross-zone-load-balancing-enabled:true").behind(auto);

        assertThat(ignored.split()).isEqualTo("per-zone-pod");
        assertThat(ignored.caveats()).singleElement().asString().contains("no effect", "balancer-attributes");
        assertThat(service("~attributes:load_balancing.cross_zone.enabled=true")
                        .behind(auto)
                        .split())
                .isEqualTo("per-pod");
    }

    @Test
    void isAssumedToTreatNodesAsTheControllerDoes() {
        ServiceSketch service = service("~nlb-target-type:instance ~healthcheck-interval:20")
                .node("plain", Map.of())
                .node("disrupted", Map.of(), "karpenter.sh/disrupted");

        assertThat(service.targetsOf(auto)).containsExactly("plain");
        assertThat(service.behind(auto).fallSeconds()).isEqualTo(40);
        assertThat(service.behind(auto).assumptions())
                .singleElement()
                .asString()
                .contains("Auto Mode");
    }

    @Test
    void claimsANewServiceOnItsNodes() {
        ServiceSketch service = ServiceSketch.on("aws").node("n", Map.of("eks.amazonaws.com/compute-type", "auto"));

        assertThat(service.isBehind(auto)).isTrue();
        assertThat(service.stored().isBehind(auto)).isFalse();
    }

    private static ServiceSketch service(@Nullable String annotations) {
        return ServiceSketch.on("aws")
                .spec("loadBalancerClass", "eks.amazonaws.com/nlb")
                .annotatedAll(AwsNlb.PREFIX, annotations);
    }
}
