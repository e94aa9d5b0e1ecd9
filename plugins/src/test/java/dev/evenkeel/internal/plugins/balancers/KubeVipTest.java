package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KubeVipTest {
    private final KubeVip kubeVip = new KubeVip();
    private final ServiceSketch service = new ServiceSketch().annotated("kube-vip.io/loadbalancerIPs", "192.0.2.1");

    @Test
    void oneNodeOfAnyIsTakenToAnnounce() {
        service.node("a", Map.of("node.kubernetes.io/exclude-from-external-load-balancers", ""));
        Balancing balancing = service.behind(kubeVip);

        assertThat(balancing.split()).isEqualTo("single-node");
        assertThat(balancing.assumptions()).anyMatch(clause -> clause.contains("ARP"));
        assertThat(balancing.unwarned()).isPresent();
        assertThat(balancing.caveats()).isEmpty();
        assertThat(service.targetsOf(kubeVip)).containsExactly("a");
    }

    @Test
    void anotherClassIsItsOwnOnlyOnceItHasWrittenTheHost() {
        assertThat(kubeVip.recognise(
                        service.spec("loadBalancerClass", "renamed").exposure()))
                .isEmpty();
        assertThat(service.annotated("kube-vip.io/vipHost", "a").behind(kubeVip).announcer())
                .contains("a");
    }

    @Test
    void itsClassIsEnoughUnlessTheServiceOptsOut() {
        ServiceSketch classed = new ServiceSketch().spec("loadBalancerClass", "kube-vip.io/kube-vip-class");

        assertThat(classed.behind(kubeVip).announcer()).isEmpty();
        assertThat(kubeVip.recognise(
                        classed.annotated("kube-vip.io/ignore", "true").exposure()))
                .isEmpty();
    }

    @Test
    void aSharedLeaseIsRefusedUnderLocal() {
        assertThat(service.annotated("kube-vip.io/leaseName", "shared")
                        .behind(kubeVip)
                        .caveats())
                .singleElement()
                .asString()
                .contains("refuses");
        assertThat(service.spec("externalTrafficPolicy", "Cluster")
                        .behind(kubeVip)
                        .caveats())
                .isEmpty();
    }
}
