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

class AwsAlbTest {
    private static final String ALB = AwsAlbIngress.PREFIX;
    private static final Map<String, Object> TO_GW = Map.of("service", Map.of("name", "gw"));

    private final Balancer alb = new AwsAlb();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            instance | ~healthcheck-path:/up ~ssl-policy:x ~backend-protocol:HTTPS ~actions.node-api:{} | per-node     | 30 | 30
            instance | ~healthcheck-interval-seconds:5 ~unhealthy-threshold-count:3                     | per-node     | 10 | 15
            ip       | ~healthcheck-interval-seconds:5                                                  | per-pod      | 30 | 30
            ip       | ~target-group-attributes:slow_start.duration_seconds=60                          | per-pod      | 90 | 30
            ip       | ~target-group-attributes:load_balancing.cross_zone.enabled=false                 | per-zone-pod | 30 | 30
            """)
    void readsItsSettings(String targetType, String annotations, String split, int rise, int fall) {
        Balancing found = behindIngress("alb", Map.of(ALB + "target-type", targetType))
                .annotatedAll(ALB, annotations)
                .behind(alb);

        assertThat(List.of(found.split(), found.riseSeconds(), found.fallSeconds()))
                .isEqualTo(List.of(split, rise, fall));
        assertThat(found.unwarned().isPresent()).isEqualTo(targetType.equals("instance"));
        assertThat(found.caveats()).isEmpty();
    }

    @Test
    void theServiceOverrulesTheIngressAndTheClassOverrulesBoth() {
        ServiceSketch service = behindIngress("public", Map.of(ALB + "target-type", "ip"))
                .annotated(ALB + "target-type", "instance")
                .related(
                        "IngressClass",
                        Meta.of("", "public"),
                        Map.of("controller", "ingress.k8s.aws/alb", "parameters", Map.of("name", "p")),
                        Map.of());

        assertThat(service.behind(alb).targetsPods()).isFalse();
        assertThat(service.behind(alb).assumptions()).singleElement().asString().contains("IngressClassParams p");
        assertThat(service.related("IngressClassParams", Meta.of("", "p"), Map.of("targetType", "ip"), Map.of())
                        .behind(alb)
                        .targetsPods())
                .isTrue();
    }

    @Test
    void anIngressWithoutAClassGetsTheDefaultOne() {
        Meta byDefault =
                Meta.of("", "auto").withAnnotations(Map.of("ingressclass.kubernetes.io/is-default-class", "true"));
        ServiceSketch service = behindIngress("", Map.of());

        assertThat(service.isBehind(alb)).isFalse();
        assertThat(service.related("IngressClass", byDefault, Map.of("controller", "eks.amazonaws.com/alb"), Map.of())
                        .behind(alb)
                        .targetsPods())
                .isTrue();
    }

    @Test
    void leavesOtherIngressesAlone() {
        Map<String, String> ip = Map.of(ALB + "target-type", "ip");

        assertThat(behindIngress("nginx", ip).isBehind(alb)).isFalse();
        assertThat(behindIngress("alb", Map.of("kubernetes.io/ingress.class", "other"))
                        .isBehind(alb))
                .isFalse();
        assertThat(behindIngress("alb", ip)
                        .related("IngressClass", Meta.of("", "alb"), Map.of("controller", "example.com/alb"), Map.of())
                        .isBehind(alb))
                .isFalse();
        assertThat(ServiceSketch.on("aws")
                        .related(
                                "Ingress",
                                Meta.of("other", "web").withAnnotations(ip),
                                Map.of("defaultBackend", TO_GW),
                                Map.of())
                        .isBehind(alb))
                .isFalse();
    }

    @Test
    void followsARuleThroughAnAction() {
        Meta meta = Meta.of("edge", "web")
                .withAnnotations(Map.of(
                        ALB + "actions.split", "{\"forwardConfig\": {\"targetGroups\": [{\"serviceName\": \"gw\"}]}}"));
        Map<String, Object> rule =
                Map.of("http", Map.of("paths", List.of(Map.of("backend", Map.of("serviceName", "split")))));

        assertThat(ServiceSketch.on("aws")
                        .related("Ingress", meta, Map.of("rules", List.of(rule)), Map.of())
                        .isBehind(alb))
                .isTrue();
    }

    @Test
    void theServicesAnnotationStandsInForAnIngressThatWasNotRead() {
        Balancing found =
                ServiceSketch.nowhere().annotated(ALB + "target-type", "ip").behind(alb);

        assertThat(found.targetsPods()).isTrue();
        assertThat(found.assumptions()).anyMatch(clause -> clause.contains("not read"));
    }

    @Test
    void selectsNodes() {
        assertThat(behindIngress("alb", Map.of(ALB + "target-node-labels", "edge=yes"))
                        .node("edge", Map.of("edge", "yes"))
                        .node("other", Map.of())
                        .node("disrupted", Map.of("edge", "yes"), "karpenter.sh/disrupted")
                        .targetsOf(alb))
                .containsExactly("edge");
    }

    @Test
    void ofTwoThatDifferTheOneThatTargetsPodsIsModelledAndTheOtherNamed() {
        Balancing found = behindIngress(
                        "alb", Map.of(ALB + "target-type", "instance", ALB + "healthcheck-interval-seconds", "60"))
                .related(
                        "Ingress",
                        Meta.of("edge", "second").withAnnotations(Map.of(ALB + "target-type", "ip")),
                        Map.of("defaultBackend", TO_GW),
                        Map.of())
                .behind(alb);

        assertThat(found.targetsPods()).isTrue();
        assertThat(found.fallSeconds()).isEqualTo(120);
        assertThat(found.caveats()).singleElement().asString().contains("different ways");
    }

    private static ServiceSketch behindIngress(String ingressClass, Map<String, String> annotations) {
        return ServiceSketch.on("aws")
                .spec("type", "NodePort")
                .related(
                        "Ingress",
                        Meta.of("edge", "web").withAnnotations(annotations),
                        Map.of("ingressClassName", ingressClass, "defaultBackend", TO_GW),
                        Map.of());
    }
}
