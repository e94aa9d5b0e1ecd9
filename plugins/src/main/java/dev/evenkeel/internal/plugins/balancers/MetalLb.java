package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Fields;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.RelatedObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * MetalLB. The advertisements of the Service's pool give the mode and the nodes, and a ServiceL2Status the announcer.
 *
 * <p>Source: metallb/metallb, {@code speaker/layer2_controller.go}, {@code speaker/bgp_controller.go} and {@code
 * internal/config/config.go}.
 */
public final class MetalLb extends BuiltInBalancer {
    private static final String LAYER_2 = "L2Advertisement";
    private static final String BGP = "BGPAdvertisement";

    public MetalLb() {
        super("metallb", 200);
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        MetalLbPools pools = new MetalLbPools(service);
        List<Meta> candidates = pools.candidates();
        Optional<String> announcer = announcer(service);
        // Its class is whatever the installation chose.
        boolean named = service.loadBalancerClass().isEmpty()
                ? !candidates.isEmpty()
                        || MetalLbPools.PREFIXES.stream().anyMatch(prefix -> CloudController.annotates(service, prefix))
                : service.loadBalancerClass().contains("metallb");
        return named || pools.allocated() || announcer.isPresent()
                ? Optional.of(describe(service, candidates, announcer))
                : Optional.empty();
    }

    private static Balancing describe(Exposure service, List<Meta> pools, Optional<String> announcer) {
        Optional<Meta> pool = pools.stream().findFirst();
        List<RelatedObject> layer2 = advertisements(service, LAYER_2, pool);
        List<RelatedObject> bgp = advertisements(service, BGP, pool);
        boolean onLayer2 = announcer.isPresent() || !layer2.isEmpty();
        List<RelatedObject> used = onLayer2 ? layer2 : bgp;
        Balancing.Builder balancing = onLayer2
                ? Announcement.onLayer2("metallb-l2", "MetalLB on layer 2")
                : Announcement.overBgp("metallb-bgp", bgp.isEmpty() ? "MetalLB" : "MetalLB over BGP");
        announcer.ifPresent(balancing::announcer);
        Announcement.lastsWhileServing(balancing, "MetalLB");
        selectNodes(balancing, service, used, announcer);

        if (onLayer2 && !bgp.isEmpty()) {
            balancing.assumption("clients reach the address on layer 2, though it is also announced over BGP");
        } else if (!onLayer2 && bgp.isEmpty()) {
            balancing.assumption("MetalLB announces over BGP, not on layer 2, where one node takes everything");
            if (!service.related(LAYER_2).isEmpty() || !service.related(BGP).isEmpty()) {
                balancing.caveat(
                        "None of MetalLB's advertisements that were read covers this Service, so its address may not be announced.",
                        "Add an " + LAYER_2 + " or a " + BGP
                                + " that selects its pool and the Service; or include the one that does, and the pool, in the input.");
            }
        }
        if (pool.isEmpty() && used.stream().anyMatch(MetalLb::choosesPools)) {
            balancing.assumption("the address comes from a pool that is advertised in this way");
        } else if (pools.stream()
                .map(Optional::of)
                .anyMatch(other -> !advertisements(service, LAYER_2, other).equals(layer2)
                        || !advertisements(service, BGP, other).equals(bgp))) {
            balancing.assumption(
                    "the address will come from the pool " + pools.getFirst().name());
        }
        MetalLbPools.PREFIXES.forEach(prefix -> new Settings(service, prefix).account(balancing));
        return balancing.build();
    }

    private static void selectNodes(
            Balancing.Builder balancing,
            Exposure service,
            List<RelatedObject> advertisements,
            Optional<String> announcer) {
        // The label counts whatever its value, unless the speakers ignore it, as one that announces in spite of it
        // shows.

        if (service.nodes().stream()
                .filter(node -> node.labels().containsKey(Exclusions.EXCLUDE))
                .noneMatch(node -> announcer.equals(Optional.of(node.name())))) {
            Exclusions.add(balancing, Exclusions.EXCLUDE);
        }
        List<List<Fields>> selectors = advertisements.stream()
                .map(each -> each.spec().get("nodeSelectors").items())
                .toList();
        if (!selectors.isEmpty() && selectors.stream().noneMatch(List::isEmpty)) {
            balancing.exclusion(
                    LabelSelectors.outside(selectors.stream()
                            .flatMap(List::stream)
                            .map(LabelSelectors::of)
                            .toList()),
                    "match no nodeSelectors of the Service's advertisements");
        }
        if (announcer.isEmpty()
                && service.nodes().stream().flatMap(DaemonTaints::on).findAny().isPresent()) {
            balancing.assumption("MetalLB's speakers tolerate the nodes' taints");
        }
        if (advertisements.stream()
                .anyMatch(each -> !each.spec().get("peers").items().isEmpty())) {
            balancing.assumption("every node has a session with the peers that the advertisement names");
        }
    }

    /** Those of any pool, if the Service's is not known. */
    private static List<RelatedObject> advertisements(Exposure service, String kind, Optional<Meta> pool) {
        return service.related(kind).stream()
                .filter(each -> pool.map(known -> covers(each, known)).orElse(true))
                .filter(each -> each.spec().get("serviceSelectors").items().isEmpty()
                        || LabelSelectors.anyMatches(each.spec().get("serviceSelectors"), service.labels()))
                .toList();
    }

    private static boolean covers(RelatedObject advertisement, Meta pool) {
        return !choosesPools(advertisement)
                || advertisement.spec().get("ipAddressPools").texts().contains(pool.name())
                || LabelSelectors.anyMatches(advertisement.spec().get("ipAddressPoolSelectors"), pool.labels());
    }

    private static boolean choosesPools(RelatedObject advertisement) {
        return !advertisement.spec().get("ipAddressPools").items().isEmpty()
                || !advertisement.spec().get("ipAddressPoolSelectors").items().isEmpty();
    }

    /** In a hand-over, the old speaker's status outlives the new one's creation. */
    private static Optional<String> announcer(Exposure service) {
        return service.related("ServiceL2Status").stream()
                .filter(each -> each.status().get("serviceName").text().equals(service.name())
                        && each.status().get("serviceNamespace").text().equals(service.namespace()))
                .max(Comparator.comparing((RelatedObject each) -> each.meta().created())
                        .thenComparing(RelatedObject::name))
                .map(each -> each.status().get("node").text());
    }
}
