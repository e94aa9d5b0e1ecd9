package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OciTest {
    private static final String COMMON = "oci.oraclecloud.com/";
    private static final String LB = "service.beta.kubernetes.io/oci-load-balancer-";
    private static final String NLB = "oci-network-load-balancer.oraclecloud.com/";
    private final Oci oci = new Oci();

    private static ServiceSketch ofType(String type) {
        return ServiceSketch.on("oci")
                .annotated(COMMON + "load-balancer-type", type)
                .node("a", Map.of("pool", "a"))
                .node("b", Map.of("pool", "b"));
    }

    @ParameterizedTest
    @CsvSource({"lb, oci-lb, a, 4", "NLB, oci-nlb, b, 600", "other, oci-lb, a, 4"})
    void eachTypeReadsItsOwnSettings(String type, String name, String target, int seconds) {
        ServiceSketch service = ofType(type)
                .annotated(COMMON + "node-label-selector", "pool=a")
                .annotated(NLB + "node-label-selector", "pool!=a")
                .annotated(LB + "health-check-interval", "2000")
                .annotated(LB + "health-check-retries", "2")
                .annotated(NLB + "health-check-interval", "120000")
                .annotated(NLB + "health-check-retries", "5")
                .annotated(LB + "subnet1", "ocid1")
                .annotated(LB + "backend-protocol", "TCP")
                .annotated(COMMON + "loadbalancer-policy", "IP_HASH")
                .annotated(NLB + "backend-policy", "TWO_TUPLE");
        Balancing balancing = service.behind(oci);

        assertThat(balancing.name()).isEqualTo(name);
        assertThat(service.targetsOf(oci)).containsExactly(target);
        assertThat(List.of(balancing.riseSeconds(), balancing.fallSeconds())).containsOnly(seconds);
        assertThat(balancing.caveats()).isEmpty();
        assertThat(balancing.unwarned()).isEmpty();
    }

    @Test
    void theOtherTypesSelectorIsPointedOut() {
        ServiceSketch service = ofType("nlb").annotated(COMMON + "node-label-selector", "pool=a");

        assertThat(service.targetsOf(oci)).containsExactly("a", "b");
        assertThat(service.behind(oci).caveats())
                .extracting(Balancing.Caveat::fix)
                .containsExactly("Rename it to " + NLB + "node-label-selector.");
    }

    @Test
    void anIntervalThatTheControllerRefusesIsNamed() {
        Balancing balancing =
                ofType("nlb").annotated(NLB + "health-check-interval", "5000").behind(oci);

        assertThat(balancing.fallSeconds()).isEqualTo(30);
        assertThat(balancing.caveats()).singleElement().asString().contains(NLB + "health-check-interval");
    }

    @Test
    void withoutNodePortsPodsAreTakenForTheBackends() {
        Balancing balancing =
                ofType("lb").spec("allocateLoadBalancerNodePorts", false).behind(oci);

        assertThat(balancing.targetsPods()).isTrue();
        assertThat(balancing.assumptions()).singleElement().asString().contains("pods are the backends");
    }
}
