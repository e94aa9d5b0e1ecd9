package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import java.util.Map;
import org.junit.jupiter.api.Test;

class K3sServiceLbTest {
    private static final String KEY = "svccontroller.k3s.cattle.io/";
    private final K3sServiceLb k3s = new K3sServiceLb();
    private final ServiceSketch service = ServiceSketch.on("k3s")
            .node("plain", Map.of("node.kubernetes.io/exclude-from-external-load-balancers", ""));

    @Test
    void itTakesEveryServiceWithoutAClassOnItsNodes() {
        assertThat(service.behind(k3s))
                .extracting(Balancing::split, Balancing::fallSeconds)
                .containsExactly("per-node", 20);
        assertThat(service.behind(k3s).assumptions()).singleElement().asString().contains("clients");
        assertThat(k3s.recognise(service.spec("loadBalancerClass", "other").exposure()))
                .isEmpty();
        assertThat(k3s.recognise(
                        ServiceSketch.on("aws").labelled(KEY + "lbpool", "x").exposure()))
                .isEmpty();
        assertThat(k3s.recognise(new ServiceSketch().exposure())).isEmpty();
    }

    @Test
    void aPoolCountsOnlyOnceSomeNodeIsLabelled() {
        assertThat(service.labelled(KEY + "lbpool", "x").targetsOf(k3s)).containsExactly("plain");
        assertThat(service.node("off", Map.of(KEY + "enablelb", "false")).targetsOf(k3s))
                .isEmpty();

        service.node("x", Map.of(KEY + "enablelb", "true", KEY + "lbpool", "x"))
                .node("y", Map.of(KEY + "enablelb", "true"));

        assertThat(service.targetsOf(k3s)).containsExactly("x");
        assertThat(service.labelled(KEY + "lbpool", "").targetsOf(k3s)).containsExactly("x", "y");
    }

    @Test
    void aTaintKeepsItsPodsOffUnlessTheServiceGivesTolerations() {
        service.node("server", Map.of(), "node-role.kubernetes.io/control-plane", "CriticalAddonsOnly")
                .node("cordoned", Map.of(), "node.kubernetes.io/unschedulable")
                .node("dedicated", Map.of(), "dedicated");

        assertThat(service.targetsOf(k3s)).containsExactly("plain", "server", "cordoned");
        assertThat(service.annotated(KEY + "tolerations", "[{operator: Exists}]")
                        .targetsOf(k3s))
                .contains("dedicated");
        assertThat(service.behind(k3s).assumptions()).anyMatch(clause -> clause.contains("tolerations"));
    }
}
