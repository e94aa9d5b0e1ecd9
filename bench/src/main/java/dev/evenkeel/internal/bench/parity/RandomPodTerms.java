package dev.evenkeel.internal.bench.parity;

import static dev.evenkeel.internal.bench.parity.Dice.map;

import dev.evenkeel.api.Node;
import java.util.List;
import java.util.Map;

/** Pods' labels, and the rules by which pods speak of each other. */
final class RandomPodTerms {
    static final List<String> NAMESPACES = List.of("shop", "bank", "lab");
    static final List<String> APPS = List.of("web", "db", "cache");

    private static final List<String> VERSION_KEY = List.of("version");

    private final Dice dice;

    RandomPodTerms(Dice dice) {
        this.dice = dice;
    }

    /** Mostly one, so that pods meet. */
    String namespace() {
        return dice.chance(65) ? NAMESPACES.getFirst() : dice.oneOf(NAMESPACES);
    }

    Map<String, Object> labels() {
        return map(
                "app", dice.maybe(92, dice.oneOf(APPS)),
                "tier", dice.maybe(50, dice.oneOf("front", "back")),
                "version", dice.maybe(70, dice.oneOf("v1", "v2")));
    }

    /** A {@code podAffinity} or {@code podAntiAffinity}. */
    Map<String, Object> affinity(int percentRequired) {
        return map(
                "requiredDuringSchedulingIgnoredDuringExecution",
                        dice.maybe(percentRequired, dice.several(1, dice.between(1, 2), this::term)),
                "preferredDuringSchedulingIgnoredDuringExecution",
                        dice.maybe(10, List.of(map("weight", dice.between(1, 100), "podAffinityTerm", term()))));
    }

    List<Map<String, Object>> spreadConstraints() {
        return dice.someOf(2, RandomNodes.TOPOLOGY_KEYS).stream()
                .map(this::spread)
                .toList();
    }

    private Map<String, Object> term() {
        boolean selects = dice.chance(96);
        Map<String, Object> teams =
                dice.chance(35) ? map() : map("matchLabels", map("team", dice.oneOf("red", "blue")));
        return map(
                "topologyKey",
                dice.chance(40) ? Node.HOSTNAME_LABEL : dice.oneOf(RandomNodes.TOPOLOGY_KEYS),
                "labelSelector",
                selects ? selector() : null,
                dice.oneOf("matchLabelKeys", "mismatchLabelKeys"),
                dice.maybe(selects ? 25 : 0, VERSION_KEY),
                "namespaces",
                dice.maybe(20, dice.someOf(2, NAMESPACES)),
                "namespaceSelector",
                dice.maybe(25, teams));
    }

    private Map<String, Object> spread(String topologyKey) {
        boolean hard = dice.chance(88);
        boolean selects = dice.chance(96);
        return map(
                "topologyKey",
                topologyKey,
                "maxSkew",
                dice.chance(70) ? 1 : dice.between(2, 3),
                "whenUnsatisfiable",
                hard ? "DoNotSchedule" : "ScheduleAnyway",
                "labelSelector",
                selects ? selector() : null,
                "matchLabelKeys",
                dice.maybe(selects ? 25 : 0, VERSION_KEY),
                "minDomains",
                dice.maybe(hard ? 25 : 0, dice.between(1, 5)),
                "nodeAffinityPolicy",
                dice.maybe(40, dice.oneOf("Honor", "Ignore")),
                "nodeTaintsPolicy",
                dice.maybe(50, dice.oneOf("Honor", "Ignore")));
    }

    private Map<String, Object> selector() {
        Map<String, Object> expression = dice.chance(60)
                ? map("key", "app", "operator", dice.oneOf("In", "NotIn"), "values", dice.someOf(2, APPS))
                : map("key", "tier", "operator", dice.oneOf("Exists", "DoesNotExist"));
        return dice.chance(60)
                ? map(
                        "matchLabels",
                        map("app", dice.oneOf(APPS)),
                        "matchExpressions",
                        dice.maybe(15, List.of(expression)))
                : map("matchExpressions", dice.maybe(80, List.of(expression)));
    }
}
