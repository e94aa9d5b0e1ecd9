package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DigitalOceanTest {
    private static final String KEY = "service.beta.kubernetes.io/do-loadbalancer-";
    private final DigitalOcean ocean = new DigitalOcean();
    private final ServiceSketch regional = ServiceSketch.on("digitalocean").annotated(KEY + "type", "REGIONAL");

    @Test
    void aRegionalBalancerTakesTheUsualNodes() {
        regional.node("a", Map.of())
                .node("b", Map.of("node.kubernetes.io/exclude-from-external-load-balancers", ""))
                .annotated(KEY + "enable-backend-keepalive", "true")
                .annotated(KEY + "sticky-sessions-type", "none");

        assertThat(regional.targetsOf(ocean)).containsExactly("a");
        assertThat(regional.behind(ocean))
                .extracting(Balancing::name, Balancing::riseSeconds, Balancing::fallSeconds, Balancing::assumptions)
                .containsExactly("digitalocean-regional", 15, 9, List.of());
    }

    @Test
    void theDefaultIsANetworkBalancerWhichNeedsPublicNodesUnlessInternal() {
        ServiceSketch service = new ServiceSketch().annotated(KEY + "name", "gw");

        assertThat(service.behind(ocean).name()).isEqualTo("digitalocean-network");
        assertThat(service.behind(ocean).assumptions())
                .singleElement()
                .asString()
                .contains("public IPv4");
        assertThat(service.annotated(KEY + "network", "INTERNAL").behind(ocean).assumptions())
                .isEmpty();
    }

    @Test
    void timingsFollowTheCheck() {
        regional.annotated(KEY + "healthcheck-check-interval-seconds", "10")
                .annotated(KEY + "healthcheck-healthy-threshold", "2")
                .annotated(KEY + "healthcheck-unhealthy-threshold", "6");

        assertThat(regional.behind(ocean))
                .extracting(Balancing::riseSeconds, Balancing::fallSeconds)
                .containsExactly(20, 60);
    }

    @Test
    void onlyTheOverrideMovesTheCheckWhateverItsValue() {
        assertThat(regional.annotated(KEY + "healthcheck-port", "80")
                        .behind(ocean)
                        .unwarned())
                .isEmpty();
        assertThat(regional.annotated(KEY + "override-health-check", "false")
                        .behind(ocean)
                        .unwarned())
                .isPresent();
    }

    @Test
    void onlyAProxySendsTheProxyHeader() {
        assertThat(regional.annotated(KEY + "enable-proxy-protocol", "true")
                        .behind(ocean)
                        .remedies())
                .hasSize(1);
        assertThat(regional.annotated(KEY + "type", "REGIONAL_NETWORK")
                        .behind(ocean)
                        .remedies())
                .isEmpty();
    }

    @Test
    void aDisownedBalancerIsPointedOut() {
        regional.annotated("service.kubernetes.io/do-loadbalancer-disown", "true");

        assertThat(regional.behind(ocean).caveats()).singleElement().asString().contains("disowned");
    }
}
