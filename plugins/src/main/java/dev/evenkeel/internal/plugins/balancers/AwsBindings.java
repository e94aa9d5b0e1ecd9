package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.RelatedObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Service's TargetGroupBindings, and the readiness gates that stand for those of type {@code ip}. After
 * kubernetes-sigs/aws-load-balancer-controller, {@code pkg/targetgroupbinding/utils.go} and {@code
 * pkg/deploy/tracking/provider.go}.
 */
record AwsBindings(Exposure service) {
    static final String GATE = "target-health.";

    private static final Pattern GATE_OF_BINDING =
            Pattern.compile("target-health\\.(?:elbv2\\.k8s\\.aws|eks\\.amazonaws\\.com)/(.*)");
    private static final Pattern GENERATED_NAME =
            Pattern.compile("k8s-\\p{Alnum}{1,8}-\\p{Alnum}{1,8}-\\p{XDigit}{10}");

    Stream<RelatedObject> all() {
        return inNamespace()
                .filter(binding ->
                        binding.spec().get("serviceRef", "name").text().equals(service.name()));
    }

    boolean madeForItsNlb(RelatedObject binding) {
        return stackLabels(binding, "service.").anyMatch(service.name()::equals);
    }

    static boolean madeForAnIngress(RelatedObject binding) {
        return stackLabels(binding, "ingress.").findAny().isPresent();
    }

    /** The target type that the controller chose, if the bindings that it made agree on one. */
    Optional<String> targetType(Predicate<RelatedObject> made) {
        List<String> types = all().filter(made)
                .map(binding -> binding.spec().get("targetType").text())
                .distinct()
                .toList();
        return types.size() == 1 ? Optional.of(types.getFirst()) : Optional.empty();
    }

    /**
     * Whether the pods have the gate of a binding that was not read and may be this Service's. A pod has the gates of
     * all its Services; a generated name holds the first eight letters of the one that it is for.
     */
    boolean hasUnexplainedGate() {
        return gatedBindings()
                .filter(name ->
                        inNamespace().noneMatch(binding -> binding.name().equals(name)))
                .anyMatch(name -> !GENERATED_NAME.matcher(name).matches()
                        || name.startsWith(
                                "k8s-" + shortened(service.namespace()) + "-" + shortened(service.name()) + "-"));
    }

    boolean hasGateOf(RelatedObject binding) {
        return gatedBindings().anyMatch(binding.name()::equals);
    }

    private Stream<String> gatedBindings() {
        return service.readinessGates().stream()
                .map(GATE_OF_BINDING::matcher)
                .filter(Matcher::matches)
                .map(gate -> gate.group(1));
    }

    private Stream<RelatedObject> inNamespace() {
        return Whereabouts.beside(service, "TargetGroupBinding");
    }

    private static Stream<String> stackLabels(RelatedObject binding, String maker) {
        return binding.labels().entrySet().stream()
                .filter(label -> label.getKey().startsWith(maker)
                        && (label.getKey().endsWith("/stack") || label.getKey().endsWith("/stack-name")))
                .map(Map.Entry::getValue);
    }

    private static String shortened(String name) {
        String letters = name.replaceAll("\\P{Alnum}", "");
        return letters.substring(0, Math.min(8, letters.length()));
    }
}
