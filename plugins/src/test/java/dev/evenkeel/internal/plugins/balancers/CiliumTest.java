package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Meta;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CiliumTest {
    private final Cilium cilium = new Cilium();
    private final ServiceSketch service = new ServiceSketch()
            .node("a", Map.of("pool", "a", "node.kubernetes.io/exclude-from-external-load-balancers", ""))
            .node("b", Map.of("pool", "b", "service.cilium.io/node", "edge"));

    private ServiceSketch policy(String namespace, boolean loadBalancerIps) {
        return service.related(
                "CiliumL2AnnouncementPolicy",
                Meta.of("", namespace),
                Map.of(
                        "loadBalancerIPs", loadBalancerIps,
                        "serviceSelector", Map.of("matchLabels", Map.of("io.kubernetes.service.namespace", namespace)),
                        "nodeSelector",
                                Map.of(
                                        "matchExpressions",
                                        List.of(Map.of("key", "pool", "operator", "NotIn", "values", List.of("b"))))),
                Map.of());
    }

    @Test
    void onLayer2TheAnnouncerMayHoldNoPod() {
        Balancing balancing =
                service.spec("loadBalancerClass", "io.cilium/l2-announcer").behind(cilium);

        assertThat(balancing.split()).isEqualTo("single-node");
        assertThat(balancing.caveats()).singleElement().asString().contains("without regard to pods");
        assertThat(balancing.unwarned()).isPresent();
        assertThat(service.spec("externalTrafficPolicy", "Cluster")
                        .behind(cilium)
                        .caveats())
                .isEmpty();
    }

    @Test
    void aPolicyTakesAServiceWithoutAClassAndSelectsItsNodes() {
        policy("other", true);
        assertThat(cilium.recognise(policy("edge", false).exposure())).isEmpty();

        assertThat(policy("edge", true).targetsOf(cilium)).containsExactly("a");
        assertThat(cilium.recognise(
                        service.ingress(Map.of("hostname", "lb.example.com")).exposure()))
                .isEmpty();
    }

    @Test
    void aClassThatNoPolicyServesIsPointedOut() {
        policy("other", true).spec("loadBalancerClass", "io.cilium/l2-announcer");

        assertThat(service.behind(cilium).caveats())
                .anyMatch(caveat -> caveat.fix().contains("loadBalancerIPs: true"));
    }

    @Test
    void overBgpTheRouteGoesAtDeletionAndAnnotationsSelectTheNodes() {
        policy("edge", true)
                .spec("loadBalancerClass", "io.cilium/bgp-control-plane")
                .annotated("service.cilium.io/lb-algorithm", "maglev");

        assertThat(service.behind(cilium))
                .extracting(Balancing::split, Balancing::fallSeconds, Balancing::unwarned, Balancing::caveats)
                .containsExactly("per-node", 5, Optional.empty(), List.of());
        assertThat(service.targetsOf(cilium)).containsExactly("a", "b");
        assertThat(service.annotated("service.cilium.io/node", "edge").targetsOf(cilium))
                .containsExactly("b");
        assertThat(service.annotated("service.cilium.io/node-selector", "pool=a")
                        .targetsOf(cilium))
                .containsExactly("a");
    }

    @Test
    void anAddressRequestAloneLeavesTheModeAGuess() {
        assertThat(service.annotated("lbipam.cilium.io/ips", "192.0.2.1")
                        .behind(cilium)
                        .assumptions())
                .anyMatch(clause -> clause.contains("not on layer 2"));
    }

    @Test
    void nodeAddressesAreThoseOfTheUsualNodesThatMatch() {
        service.spec("loadBalancerClass", "io.cilium/node")
                .node("c", Map.of())
                .annotated("io.cilium.nodeipam/match-node-labels", "pool");

        assertThat(service.targetsOf(cilium)).containsExactly("b");
    }
}
