package dev.evenkeel.internal.state;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.RelatedObject;
import dev.evenkeel.internal.model.Controller;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every object that is neither a pod nor a node, by type and name. */
public final class Catalog {
    private final Map<Class<?>, SortedMap<String, ClusterObject>> byType = new LinkedHashMap<>();
    private final Map<Class<?>, Long> versions = new HashMap<>();

    /** Objects of different kinds may share a type, and a name too. */
    static String key(String namespace, String name, String kind) {
        return namespace + " " + name + " " + kind;
    }

    /** What tells an object from the others of its type. */
    public static String key(ClusterObject object) {
        String kind =
                switch (object) {
                    case Controller controller -> controller.kind().apiName();
                    case RelatedObject related -> related.kind();
                    default -> "";
                };
        return key(object.namespace(), object.name(), kind);
    }

    /** Returns the object that it replaces. */
    @Nullable
    ClusterObject put(ClusterObject object) {
        ClusterObject before = byType.computeIfAbsent(object.getClass(), unused -> new TreeMap<>())
                .put(key(object), object);
        if (!object.equals(before)) {
            versions.merge(object.getClass(), 1L, Long::sum);
        }
        return before;
    }

    void remove(ClusterObject object) {
        if (ofType(object.getClass()).remove(key(object)) != null) {
            versions.merge(object.getClass(), 1L, Long::sum);
        }
    }

    <T> Optional<T> find(Class<T> type, String key) {
        return Optional.ofNullable(ofType(type).get(key)).map(type::cast);
    }

    <T> List<T> all(Class<T> type) {
        return ofType(type).values().stream().map(type::cast).toList();
    }

    <T> List<T> inNamespace(Class<T> type, String namespace) {
        // A space sorts below every character of a name, and '!' comes next.
        return ofType(type).subMap(namespace + " ", namespace + "!").values().stream()
                .map(type::cast)
                .toList();
    }

    Stream<ClusterObject> everything() {
        return byType.values().stream().flatMap(objects -> objects.values().stream());
    }

    long version(Class<?> type) {
        return versions.getOrDefault(type, 0L);
    }

    private SortedMap<String, ClusterObject> ofType(Class<?> type) {
        return byType.computeIfAbsent(type, unused -> new TreeMap<>());
    }
}
