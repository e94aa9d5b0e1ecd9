package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HetznerTest {
    private static final String KEY = "load-balancer.hetzner.cloud/";
    private final Hetzner hetzner = new Hetzner();
    private final ServiceSketch service = ServiceSketch.on("hcloud").annotated(KEY + "location", "fsn1");

    @Test
    void itsAnnotationsCountOnlyOnItsOwnNodesOrWithoutAny() {
        assertThat(new ServiceSketch()
                        .annotated(KEY + "location", "fsn1")
                        .behind(hetzner)
                        .split())
                .isEqualTo("per-node");
        assertThat(hetzner.recognise(ServiceSketch.on("aws")
                        .annotated(KEY + "location", "fsn1")
                        .exposure()))
                .isEmpty();
        assertThat(hetzner.recognise(ServiceSketch.on("hcloud").exposure())).isEmpty();
        assertThat(hetzner.recognise(service.spec("loadBalancerClass", "other").exposure()))
                .isEmpty();
    }

    @Test
    void theSelectorNarrowsTheUsualNodes() {
        service.annotated(KEY + "node-selector", "pool in (edge, dmz)")
                .node("edge", Map.of("pool", "edge"))
                .node("app", Map.of("pool", "app"))
                .node("leaving", Map.of("pool", "dmz"), "ToBeDeletedByClusterAutoscaler");

        assertThat(service.targetsOf(hetzner)).containsExactly("edge");
    }

    @ParameterizedTest
    @CsvSource({"5s, 2, 10", "1m30s, 1, 90", "2500ms, 3, 9", "3s, 0, 3"})
    void timingsFollowTheCheck(String interval, String retries, int seconds) {
        Balancing balancing = service.annotated(KEY + "health-check-interval", interval)
                .annotated(KEY + "health-check-retries", retries)
                .behind(hetzner);

        assertThat(List.of(balancing.riseSeconds(), balancing.fallSeconds())).containsOnly(seconds);
        assertThat(balancing.assumptions()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "health-check-interval, 5",
        "health-check-interval, 999h",
        "node-selector, pool in edge",
        "target-weight, 2"
    })
    void whatIsNotUnderstoodIsNamed(String name, String value) {
        Balancing balancing = service.annotated(KEY + name, value).behind(hetzner);

        assertThat(balancing.caveats()).singleElement().asString().contains(KEY + name);
        assertThat(balancing.fallSeconds()).isEqualTo(45);
    }

    @Test
    void commonSettingsRaiseNothing() {
        service.annotated(KEY + "network-zone", "eu-central")
                .annotated(KEY + "algorithm-type", "least_connections")
                .annotated(KEY + "health-check-timeout", "5s");

        assertThat(service.behind(hetzner).caveats()).isEmpty();
    }

    @Test
    void onlyAnHttpCheckOfTheHealthPortGivesWarning() {
        service.spec("healthCheckNodePort", 31000);
        assertThat(service.behind(hetzner).unwarned().orElseThrow().fix()).contains("\"31000\"");
        assertThat(service.annotated(KEY + "health-check-port", "31000")
                        .behind(hetzner)
                        .unwarned())
                .isPresent();
        assertThat(service.annotated(KEY + "health-check-protocol", "http")
                        .behind(hetzner)
                        .unwarned())
                .isEmpty();
        assertThat(service.annotated(KEY + "health-check-port", "30080")
                        .behind(hetzner)
                        .unwarned())
                .isPresent();
    }

    @Test
    void theProxyProtocolMakesLocalNeedless() {
        assertThat(service.behind(hetzner).remedies()).isEmpty();

        Balancing balancing =
                service.annotated(KEY + "uses-proxyprotocol", "true").behind(hetzner);

        assertThat(balancing.remedies()).extracting(Balancing.Remedy::split).containsExactly("per-pod");
        assertThat(balancing.unwarned().orElseThrow().fix()).contains("externalTrafficPolicy: Cluster");
    }
}
