package dev.evenkeel.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One expression of a label or node selector. */
public record Requirement(String key, Operator operator, List<String> values) {

    /** {@code GT} and {@code LT} occur in node selectors only. */
    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST,
        GT,
        LT
    }

    public Requirement {
        values = List.copyOf(values);
    }

    public static Requirement equalTo(String key, String value) {
        return new Requirement(key, Operator.IN, List.of(value));
    }

    /** Whether a label with this value, null if it is absent, satisfies the requirement. */
    public boolean accepts(@Nullable String value) {
        return switch (operator) {
            case IN -> value != null && values.contains(value);
            case NOT_IN -> value == null || !values.contains(value);
            case EXISTS -> value != null;
            case DOES_NOT_EXIST -> value == null;
            case GT -> compareWithBound(value) > 0;
            case LT -> compareWithBound(value) < 0;
        };
    }

    /** Zero, which satisfies neither strict comparison, when either side is not one integer. */
    private int compareWithBound(@Nullable String value) {
        if (value == null || values.size() != 1) {
            return 0;
        }
        try {
            return Long.compare(Long.parseLong(value), Long.parseLong(values.getFirst()));
        } catch (NumberFormatException notAnInteger) {
            return 0;
        }
    }

    /** In kubectl's selector syntax. */
    @Override
    public String toString() {
        String list = String.join(",", values);
        return switch (operator) {
            case IN -> values.size() == 1 ? key + "=" + list : key + " in (" + list + ")";
            case NOT_IN -> key + " notin (" + list + ")";
            case EXISTS -> key;
            case DOES_NOT_EXIST -> "!" + key;
            case GT -> key + ">" + list;
            case LT -> key + "<" + list;
        };
    }
}
