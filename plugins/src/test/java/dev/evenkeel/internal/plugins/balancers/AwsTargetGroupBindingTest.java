package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Meta;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsTargetGroupBindingTest {
    private static final String GATE = "target-health.elbv2.k8s.aws/";

    private final Balancer binding = new AwsTargetGroupBinding();

    @ParameterizedTest
    @CsvSource({"ip, '', per-pod", "ip, TCP, per-zone-pod", "instance, HTTPS, per-node", "instance, TLS, per-zone"})
    void guessesTheBalancerFromTheProtocolAndSaysSo(String targetType, String protocol, String split) {
        Balancing found = bound(Map.of(), Map.of("targetType", targetType, "targetGroupProtocol", protocol))
                .behind(binding);

        assertThat(found.split()).isEqualTo(split);
        assertThat(found.fallSeconds()).isEqualTo(30);
        assertThat(found.assumptions()).anyMatch(clause -> clause.startsWith("cross-zone"));
        assertThat(found.unwarned().isPresent()).isEqualTo(targetType.equals("instance"));
    }

    @Test
    void selectsNodes() {
        Map<String, Object> notSpot =
                Map.of("matchExpressions", List.of(Map.of("key", "spot", "operator", "DoesNotExist")));

        assertThat(bound(Map.of(), Map.of("targetType", "instance", "nodeSelector", notSpot))
                        .node("plain", Map.of())
                        .node("spot", Map.of("spot", ""))
                        .node("master", Map.of(Exclusions.MASTER, ""))
                        .targetsOf(binding))
                .containsExactly("plain");
    }

    @Test
    void aGateAloneProvesIpTargetsUnlessItIsAnotherServices() {
        assertThat(nodePort().gate(GATE + "by-hand").behind(binding).targetsPods())
                .isTrue();
        assertThat(nodePort().gate(GATE + "k8s-edge-gw-0123456789").isBehind(binding))
                .isTrue();
        assertThat(nodePort().gate(GATE + "k8s-edge-other-0123456789").isBehind(binding))
                .isFalse();
        assertThat(nodePort()
                        .gate(GATE + "by-hand")
                        .related(
                                "TargetGroupBinding",
                                Meta.of("edge", "by-hand"),
                                Map.of("serviceRef", Map.of("name", "other")),
                                Map.of())
                        .isBehind(binding))
                .isFalse();
    }

    @Test
    void countsNothingThatWasMadeForTheServicesOwnNlb() {
        ServiceSketch service = bound(Map.of("service.k8s.aws/stack-name", "gw"), Map.of("targetType", "ip"))
                .spec("type", "LoadBalancer");

        assertThat(service.isBehind(binding)).isTrue();
        assertThat(service.annotated(AwsNlb.PREFIX + "type", "nlb-ip")
                        .gate(GATE + "k8s-edge-gw-0123456789")
                        .isBehind(binding))
                .isFalse();
    }

    @Test
    void countsWhatWasMadeForAnIngressOnlyIfThatWasNotRead() {
        ServiceSketch service = bound(Map.of("ingress.k8s.aws/stack", "group"), Map.of("targetType", "ip"))
                .gate(GATE + "k8s-edge-gw-0123456789");

        assertThat(service.isBehind(binding)).isTrue();
        assertThat(service.related(
                                "Ingress",
                                Meta.of("edge", "web"),
                                Map.of("ingressClassName", "alb", "backend", Map.of("serviceName", "gw")),
                                Map.of())
                        .isBehind(binding))
                .isFalse();
    }

    @Test
    void aNodePortServiceCanHaveAnNlb() {
        Balancing found = nodePort()
                .annotatedAll(AwsNlb.PREFIX, "~type:external ~nlb-target-type:instance")
                .behind(binding);

        assertThat(found.name()).isEqualTo("aws-nlb");
        assertThat(found.fallSeconds()).isEqualTo(30);
        assertThat(found.unwarned()).isPresent();
    }

    private static ServiceSketch nodePort() {
        return ServiceSketch.on("aws").spec("type", "NodePort");
    }

    private static ServiceSketch bound(Map<String, String> labels, Map<String, Object> fields) {
        Map<String, Object> spec = new HashMap<>(fields);
        spec.put("serviceRef", Map.of("name", "gw"));
        return nodePort()
                .related("TargetGroupBinding", Meta.of("edge", "binding").withLabels(labels), spec, Map.of());
    }
}
