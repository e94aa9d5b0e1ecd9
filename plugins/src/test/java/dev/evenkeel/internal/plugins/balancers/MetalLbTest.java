package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Meta;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetalLbTest {
    private static final String EXCLUDE = "node.kubernetes.io/exclude-from-external-load-balancers";
    private final MetalLb metalLb = new MetalLb();
    private final ServiceSketch service = new ServiceSketch();

    private ServiceSketch with(String kind, String name, Map<String, Object> spec) {
        return service.related(kind, Meta.of("metallb-system", name).withLabels(Map.of("pool", name)), spec, Map.of());
    }

    private static List<Object> matching(String key, String value) {
        return List.of(Map.of("matchLabels", Map.of(key, value)));
    }

    /** The pool "lan" is on layer 2, and "wan" on BGP. */
    private ServiceSketch twoPools(Map<String, Object> wanAllocation) {
        with("IPAddressPool", "lan", Map.of("addresses", List.of("10.0.0.10-10.0.0.20")));
        with("IPAddressPool", "wan", Map.of("addresses", List.of("192.0.2.0/24"), "serviceAllocation", wanAllocation));
        with("L2Advertisement", "l2", Map.of("ipAddressPools", List.of("lan")));
        return with("BGPAdvertisement", "bgp", Map.of("ipAddressPoolSelectors", matching("pool", "wan")));
    }

    private ServiceSketch announcedBy(String node, String namespace) {
        return service.related(
                "ServiceL2Status",
                Meta.of("metallb-system", node),
                Map.of(),
                Map.of("node", node, "serviceName", "gw", "serviceNamespace", namespace));
    }

    @Test
    void anAnnotationAloneLeavesTheModeAGuess() {
        assertThat(metalLb.recognise(service.exposure())).isEmpty();

        Balancing balancing =
                service.annotated("metallb.universe.tf/address-pool", "lan").behind(metalLb);

        assertThat(balancing.split()).isEqualTo("per-node");
        assertThat(balancing.assumptions()).anyMatch(clause -> clause.contains("not on layer 2"));
        assertThat(balancing.caveats()).isEmpty();
        assertThat(balancing.unwarned()).isPresent();
        assertThat(balancing.fallSeconds()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.15, single-node", "192.0.2.7, per-node"})
    void theAddressTellsThePoolAndThePoolTheMode(String address, String split) {
        Balancing balancing = twoPools(Map.of())
                .spec("loadBalancerClass", "renamed")
                .ingress(Map.of("ip", address))
                .behind(metalLb);

        assertThat(balancing.split()).isEqualTo(split);
        assertThat(balancing.assumptions()).allMatch(clause -> clause.contains("ECMP"));
    }

    @Test
    void anothersAddressOrClassIsLeftAlone() {
        assertThat(metalLb.recognise(
                        twoPools(Map.of()).spec("loadBalancerClass", "other").exposure()))
                .isEmpty();
        assertThat(metalLb.recognise(service.spec("loadBalancerClass", "")
                        .ingress(Map.of("ip", "10.0.0.21"))
                        .exposure()))
                .isEmpty();
    }

    @Test
    void aManifestGetsThePoolThatIsReservedForItOrThatItAsksFor() {
        twoPools(Map.of("priority", 1, "serviceSelectors", matching("reach", "world")));
        assertThat(service.behind(metalLb))
                .extracting(Balancing::split, Balancing::assumptions)
                .containsExactly("single-node", List.of());

        assertThat(service.labelled("reach", "world").behind(metalLb).assumptions())
                .contains("the address will come from the pool wan");
        assertThat(service.annotated("metallb.io/loadBalancerIPs", "10.0.0.10")
                        .behind(metalLb)
                        .split())
                .isEqualTo("single-node");
    }

    @Test
    void theAdvertisementsOfTheServiceAddUpTheirNodes() {
        service.annotated("metallb.io/address-pool", "wan")
                .node("a", Map.of("rack", "a"), "ToBeDeletedByClusterAutoscaler")
                .node("b", Map.of("rack", "b"))
                .node("c", Map.of("rack", "c"))
                .node("d", Map.of("rack", "a", EXCLUDE, "false"));
        with("BGPAdvertisement", "a", Map.of("nodeSelectors", matching("rack", "a")));
        with("BGPAdvertisement", "b", Map.of("nodeSelectors", matching("rack", "b")));
        with("BGPAdvertisement", "others", Map.of("serviceSelectors", matching("app", "other")));

        assertThat(service.targetsOf(metalLb)).containsExactly("a", "b");
        assertThat(with("BGPAdvertisement", "all", Map.of()).targetsOf(metalLb)).containsExactly("a", "b", "c");
    }

    @Test
    void theStatusNamesTheAnnouncerEvenIfItIsLabelledOut() {
        assertThat(metalLb.recognise(announcedBy("b", "elsewhere").exposure())).isEmpty();

        announcedBy("a", "edge").node("a", Map.of(EXCLUDE, ""));

        assertThat(service.behind(metalLb).announcer()).contains("a");
        assertThat(service.targetsOf(metalLb)).containsExactly("a");
    }

    @Test
    void aPoolThatNothingAdvertisesIsPointedOut() {
        twoPools(Map.of()).annotated("metallb.io/ip-allocated-from-pool", "third");

        assertThat(service.behind(metalLb).caveats()).singleElement().asString().contains("may not be announced");
    }

    @Test
    void bothModesAtOnceAndTaintedNodesAreAssumptions() {
        twoPools(Map.of()).annotated("metallb.io/address-pool", "wan").node("a", Map.of(), "dedicated");

        assertThat(with("L2Advertisement", "all", Map.of()).behind(metalLb).assumptions())
                .anyMatch(clause -> clause.contains("also announced over BGP"))
                .anyMatch(clause -> clause.contains("taints"));
    }
}
