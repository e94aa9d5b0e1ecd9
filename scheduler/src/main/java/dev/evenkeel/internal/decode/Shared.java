package dev.evenkeel.internal.decode;

import com.github.benmanes.caffeine.cache.Interner;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.internal.json.JsonField;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes equal values one object, so that replicas share their labels and specs. Values are held weakly. */
final class Shared {
    private static final Interner<String> TEXTS = Interner.newWeakInterner();
    private static final Interner<Map<String, String>> MAPS = Interner.newWeakInterner();
    private static final Interner<Meta.Owner> OWNERS = Interner.newWeakInterner();
    private static final Interner<PodSpec> SPECS = Interner.newWeakInterner();

    private Shared() {}

    static String text(String text) {
        return TEXTS.intern(text);
    }

    static @Nullable String textOrNull(JsonField field) {
        return field.text().isEmpty() ? null : text(field.text());
    }

    /** Maps that differ in one entry, as those of a StatefulSet's pods do, still share their strings. */
    static Map<String, String> map(Map<String, String> map) {
        if (map.isEmpty()) {
            return Map.of();
        }
        return MAPS.intern(map.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(entry -> text(entry.getKey()), entry -> text(entry.getValue()))));
    }

    static Meta.Owner owner(Meta.Owner owner) {
        return OWNERS.intern(owner);
    }

    static PodSpec spec(PodSpec spec) {
        return SPECS.intern(spec);
    }
}
