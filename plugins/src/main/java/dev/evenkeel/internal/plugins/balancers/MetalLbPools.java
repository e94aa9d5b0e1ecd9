package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Fields;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.RelatedObject;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the IPAddressPool of a Service's address.
 *
 * <p>Source: metallb/metallb, {@code controller/service.go} and {@code api/v1beta1/ipaddresspool_types.go}.
 */
record MetalLbPools(Exposure service) {
    static final List<String> PREFIXES = List.of("metallb.io/", "metallb.universe.tf/");

    /** Whether MetalLB is seen to have given the Service its address. */
    boolean allocated() {
        return !setting("ip-allocated-from-pool").isEmpty()
                || !holding(addresses()).isEmpty();
    }

    /** The pool of its address; or, before it has one, those that may give it one, likeliest first. */
    List<Meta> candidates() {
        String named = setting("ip-allocated-from-pool", "address-pool");
        if (!named.isEmpty()) {
            return List.of(pools().map(RelatedObject::meta)
                    .filter(pool -> pool.name().equals(named))
                    .findFirst()
                    .orElse(Meta.of("", named)));
        }
        List<String> fixed = addresses().isEmpty() ? requested() : addresses();
        if (!fixed.isEmpty()) {
            return holding(fixed);
        }
        return pools().filter(this::assigns)
                .sorted(Comparator.comparingLong(MetalLbPools::rank))
                .map(RelatedObject::meta)
                .toList();
    }

    private List<String> addresses() {
        return service.ingress().items().stream()
                .map(entry -> entry.get("ip").text())
                .toList();
    }

    private List<String> requested() {
        return Stream.concat(
                        Arrays.stream(setting("loadBalancerIPs").split(",", -1)),
                        Stream.of(service.spec().get("loadBalancerIP").text()))
                .filter(address -> !address.isBlank())
                .toList();
    }

    private List<Meta> holding(List<String> addresses) {
        return pools().filter(pool -> pool.spec().get("addresses").texts().stream()
                        .anyMatch(range ->
                                addresses.stream().anyMatch(address -> AddressRanges.contains(range, address))))
                .map(RelatedObject::meta)
                .toList();
    }

    private boolean assigns(RelatedObject pool) {
        Fields allocation = pool.spec().get("serviceAllocation");
        List<String> namespaces = allocation.get("namespaces").texts();
        Fields namespaceSelectors = allocation.get("namespaceSelectors");
        Fields serviceSelectors = allocation.get("serviceSelectors");
        boolean inNamespace =
                (namespaces.isEmpty() && namespaceSelectors.items().isEmpty())
                        || namespaces.contains(service.namespace())
                        || LabelSelectors.anyMatches(namespaceSelectors, service.namespaceLabels());
        return !pool.spec().get("autoAssign").text().equals("false")
                && inNamespace
                && (serviceSelectors.items().isEmpty()
                        || LabelSelectors.anyMatches(serviceSelectors, service.labels()));
    }

    /** Reserved pools come first: those with a priority, lowest first, then those without. */
    private static long rank(RelatedObject pool) {
        Fields allocation = pool.spec().get("serviceAllocation");
        if (allocation.get("priority").value() instanceof Number priority && priority.intValue() > 0) {
            return priority.intValue();
        }
        return allocation.present() ? Integer.MAX_VALUE : Long.MAX_VALUE;
    }

    private Stream<RelatedObject> pools() {
        return service.related("IPAddressPool").stream().sorted(Comparator.comparing(RelatedObject::name));
    }

    /** The first of these that is set, under either prefix. */
    private String setting(String... names) {
        return Stream.of(names)
                .flatMap(name -> PREFIXES.stream().map(prefix -> service.annotation(prefix + name)))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }
}
