package dev.evenkeel.internal.state;

import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Values filed under pod queries, found by the pods that match. */
public final class QueryIndex<T> {
    private record Entry<T>(PodQuery query, T value) {}

    private final Map<Anchor, List<Entry<T>>> entries = new HashMap<>();

    public void put(PodQuery query, T value) {
        // The least used anchor: many selectors share a label such as app.kubernetes.io/instance.
        List<List<Anchor>> choices = Anchor.choices(query);
        List<Anchor> anchors = choices.stream()
                .limit(Math.max(1, choices.size() - 1))
                .min(Comparator.comparingInt(this::load))
                .orElseThrow();
        for (Anchor anchor : anchors) {
            entries.computeIfAbsent(anchor, unused -> new ArrayList<>(1)).add(new Entry<>(query, value));
        }
    }

    public List<T> matching(Pod pod) {
        List<T> found = new ArrayList<>();
        if (entries.isEmpty()) {
            return found;
        }
        for (Anchor anchor : Anchor.of(pod)) {
            for (Entry<T> entry : entries.getOrDefault(anchor, List.of())) {
                if (entry.query.matches(pod)) {
                    found.add(entry.value);
                }
            }
        }
        return found;
    }

    private int load(List<Anchor> anchors) {
        return anchors.stream()
                .mapToInt(anchor -> entries.getOrDefault(anchor, List.of()).size())
                .sum();
    }
}
