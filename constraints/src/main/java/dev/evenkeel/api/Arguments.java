package dev.evenkeel.api;

import java.util.Map;
import java.util.Optional;

/**
 * A plugin's {@code arguments} from a policy: strings, numbers, booleans, lists and maps. A getter throws {@link
 * IllegalArgumentException}, naming the argument, if the value has another type.
 */
public record Arguments(Map<String, Object> values) {
    public static final Arguments NONE = new Arguments(Map.of());

    public Arguments {
        values = Map.copyOf(values);
    }

    public Optional<String> text(String name) {
        return typed(name, String.class, "a string");
    }

    public Optional<Long> integer(String name) {
        return typed(name, Number.class, "an integer").map(number -> {
            if (number.doubleValue() != Math.rint(number.doubleValue())) {
                throw mistyped(name, "an integer");
            }
            return number.longValue();
        });
    }

    public Optional<Boolean> flag(String name) {
        return typed(name, Boolean.class, "true or false");
    }

    private <T> Optional<T> typed(String name, Class<T> type, String expected) {
        Object value = values.get(name);
        if (value != null && !type.isInstance(value)) {
            throw mistyped(name, expected);
        }
        return Optional.ofNullable(value).map(type::cast);
    }

    private IllegalArgumentException mistyped(String name, String expected) {
        return new IllegalArgumentException("argument " + name + " must be " + expected + ", not " + values.get(name));
    }
}
