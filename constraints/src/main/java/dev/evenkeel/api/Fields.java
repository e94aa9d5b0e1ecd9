package dev.evenkeel.api;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Part of an object as JSON. Reading never fails: what is absent, or of another type, is empty.
 *
 * @param value a map with string keys, a list, a string, a number or a boolean; null if absent
 */
public record Fields(@Nullable Object value) {
    public static final Fields NONE = new Fields(null);

    public boolean present() {
        return value != null;
    }

    public Fields get(String... path) {
        Object found = value;
        for (String key : path) {
            found = found instanceof Map<?, ?> map ? map.get(key) : null;
        }
        return new Fields(found);
    }

    /** A number or a boolean is given as its text. */
    public String text() {
        return value == null || value instanceof Map || value instanceof List ? "" : value.toString();
    }

    public List<Fields> items() {
        return value instanceof List<?> list ? list.stream().map(Fields::new).toList() : List.of();
    }

    public List<String> texts() {
        return items().stream().map(Fields::text).toList();
    }

    public Map<String, String> textMap() {
        Map<String, String> texts = new TreeMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, member) -> texts.put(String.valueOf(key), new Fields(member).text()));
        }
        return texts;
    }
}
