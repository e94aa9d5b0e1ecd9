package dev.evenkeel.internal.bench.parity;

import static dev.evenkeel.internal.bench.parity.Dice.map;

import dev.evenkeel.api.Node;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Nodes, and the fields by which pods and volumes choose among them. Few values, so that they often meet. */
final class RandomNodes {
    static final String REGION = "topology.kubernetes.io/region";
    static final List<String> ZONES = List.of("a", "b", "c");
    static final List<String> TOPOLOGY_KEYS = List.of(Node.HOSTNAME_LABEL, Node.ZONE_LABEL, "rack");

    private static final List<String> TAINT_KEYS = List.of("dedicated", "spot");
    private static final List<String> EFFECTS = List.of("NoSchedule", "NoExecute", "PreferNoSchedule");

    private final Dice dice;
    final List<String> names;

    RandomNodes(Dice dice) {
        this.dice = dice;
        names = IntStream.range(0, dice.between(6, 16))
                .mapToObj(i -> "node-" + i)
                .toList();
    }

    List<Draft> drafts() {
        return names.stream().map(this::node).toList();
    }

    private Draft node(String name) {
        Map<String, Object> labels = map(
                Node.HOSTNAME_LABEL,
                dice.maybe(95, dice.chance(95) ? name : names.getFirst()),
                Node.ZONE_LABEL,
                dice.maybe(88, dice.oneOf(ZONES)),
                Node.BETA_ZONE_LABEL,
                dice.maybe(15, dice.oneOf(ZONES)),
                REGION,
                dice.maybe(50, dice.oneOf("east", "west")),
                "rack",
                dice.maybe(80, dice.oneOf("r1", "r2", "r3", "r4", "")),
                "disk",
                dice.maybe(75, dice.oneOf("ssd", "hdd")),
                "cores",
                dice.maybe(80, dice.oneOf("2", "8", "016", "many")));
        Map<String, Object> allocatable = map(
                "cpu", dice.oneOf("2", "3500m", "4", "8"),
                "memory", dice.oneOf("4Gi", "6G", "8Gi", "16Gi"),
                "pods", dice.oneOf("3", "6", "110", "110", "110"),
                "ephemeral-storage", dice.maybe(80, "10Gi"),
                "hugepages-2Mi", dice.maybe(60, "8Mi"),
                "example.com/gpu", dice.maybe(60, dice.oneOf("1", "2", "4")));
        List<Map<String, Object>> taints = dice.someOf(2, TAINT_KEYS).stream()
                .map(key ->
                        map("key", key, "value", dice.maybe(70, dice.oneOf("x", "y")), "effect", dice.oneOf(EFFECTS)))
                .toList();
        return Draft.Type.NODE.draft(
                "",
                name,
                map("labels", labels),
                "spec",
                map("taints", dice.maybe(20, taints), "unschedulable", dice.chance(7)),
                "status",
                map("capacity", allocatable, "allocatable", allocatable));
    }

    Map<String, Object> toleration() {
        boolean exists = dice.chance(60);
        String key = dice.chance(20) ? "node.kubernetes.io/unschedulable" : dice.oneOf(TAINT_KEYS);
        return map(
                "key", dice.maybe(exists ? 75 : 100, key),
                "operator", exists ? "Exists" : dice.maybe(50, "Equal"),
                "value", dice.maybe(exists ? 0 : 70, dice.oneOf("x", "y")),
                "effect", dice.maybe(50, dice.oneOf(EFFECTS)));
    }

    Map<String, Object> labels() {
        return dice.chance(50) ? map("disk", dice.oneOf("ssd", "hdd")) : map(Node.ZONE_LABEL, dice.oneOf(ZONES));
    }

    Map<String, Object> selector() {
        return map("nodeSelectorTerms", dice.several(1, 3, this::term));
    }

    Map<String, Object> term() {
        Map<String, Object> byName = map(
                "key", "metadata.name", "operator", dice.oneOf("In", "NotIn"), "values", List.of(dice.oneOf(names)));
        return map(
                "matchExpressions",
                dice.maybe(88, dice.several(1, 2, this::expression)),
                "matchFields",
                dice.maybe(18, List.of(byName)));
    }

    private Map<String, Object> expression() {
        String operator = dice.oneOf("In", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
        return switch (operator) {
            case "Gt", "Lt" ->
                map("key", "cores", "operator", operator, "values", List.of(dice.oneOf("2", "8", "10", "16", "ten")));
            case "Exists", "DoesNotExist" ->
                map("key", dice.oneOf("rack", "disk", Node.ZONE_LABEL), "operator", operator);
            default ->
                dice.chance(65)
                        ? map("key", Node.ZONE_LABEL, "operator", operator, "values", dice.someOf(2, ZONES))
                        : map("key", Node.HOSTNAME_LABEL, "operator", operator, "values", dice.someOf(4, names));
        };
    }
}
