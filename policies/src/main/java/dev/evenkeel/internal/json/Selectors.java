package dev.evenkeel.internal.json;

import dev.evenkeel.api.Requirement;
import dev.evenkeel.api.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads Kubernetes label selectors. */
public final class Selectors {
    public static final Map<String, Requirement.Operator> OPERATORS = Map.of(
            "In", Requirement.Operator.IN,
            "NotIn", Requirement.Operator.NOT_IN,
            "Exists", Requirement.Operator.EXISTS,
            "DoesNotExist", Requirement.Operator.DOES_NOT_EXIST);

    private static final List<String> FIELDS = List.of("matchLabels", "matchExpressions");
    private static final List<String> EXPRESSION_FIELDS = List.of("key", "operator", "values");
    private static final Pattern LABEL_VALUE = Pattern.compile("([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?");
    private static final Pattern KEY_PREFIX = Pattern.compile("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?");

    private Selectors() {}

    /** An absent selector selects nothing, an empty one everything. */
    public static Selector read(JsonField selector) {
        if (!selector.present()) {
            return Selector.NOTHING;
        }
        // Passing over a stray key would widen the selector to every pod.
        selector.only(FIELDS);
        List<Requirement> requirements = new ArrayList<>(
                Selector.of(selector.get("matchLabels").textMap()).requirements());
        selector.get("matchExpressions").items().forEach(expression -> requirements.add(requirement(expression)));
        return new Selector(requirements.stream().distinct().toList());
    }

    /** The label selector that {@link #read} would give this one for, as nested maps and lists. */
    public static Map<String, Object> write(Selector selector) {
        return Map.of(
                "matchExpressions",
                selector.requirements().stream().map(Selectors::expression).toList());
    }

    private static Map<String, Object> expression(Requirement requirement) {
        String operator = OPERATORS.keySet().stream()
                .filter(name -> OPERATORS.get(name) == requirement.operator())
                .findFirst()
                .orElseThrow();
        return Map.of("key", requirement.key(), "operator", operator, "values", requirement.values());
    }

    public static boolean isLabelValue(String text) {
        return LABEL_VALUE.matcher(text).matches();
    }

    public static boolean isLabelKey(String text) {
        int slash = text.indexOf('/');
        String name = text.substring(slash + 1);
        return !name.isEmpty()
                && isLabelValue(name)
                && (slash < 0 || KEY_PREFIX.matcher(text.substring(0, slash)).matches());
    }

    private static Requirement requirement(JsonField expression) {
        expression.only(EXPRESSION_FIELDS);
        Requirement.Operator operator = expression.get("operator").oneOf(OPERATORS);
        List<String> values = expression.get("values").texts();
        boolean needsValues = operator == Requirement.Operator.IN || operator == Requirement.Operator.NOT_IN;
        if (needsValues == values.isEmpty()) {
            throw expression
                    .get("values")
                    .invalid((needsValues ? "is required" : "must be empty") + " with operator "
                            + expression.get("operator").text());
        }
        return new Requirement(expression.get("key").required().text(), operator, values);
    }
}
