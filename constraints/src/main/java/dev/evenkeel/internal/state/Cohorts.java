package dev.evenkeel.internal.state;

import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The cohorts that have pods, found by the queries that match them. */
final class Cohorts {
    private final Map<Cohort.Key, Cohort> byKey = new LinkedHashMap<>();
    private final Map<Anchor, Set<Cohort>> byAnchor = new HashMap<>();

    Cohort of(Pod pod, Consumer<Cohort> whenNew) {
        Cohort.Key key = Cohort.Key.of(pod);
        Cohort cohort = byKey.get(key);
        if (cohort == null) {
            cohort = new Cohort(key, pod);
            byKey.put(key, cohort);
            for (Anchor anchor : Anchor.of(pod)) {
                byAnchor.computeIfAbsent(anchor, unused -> new LinkedHashSet<>(2))
                        .add(cohort);
            }
            whenNew.accept(cohort);
        }
        return cohort;
    }

    void dropIfEmpty(Cohort cohort) {
        if (!cohort.members.isEmpty() || cohort.standIns > 0) {
            return;
        }
        byKey.remove(cohort.key);
        for (Anchor anchor : Anchor.of(cohort.sample)) {
            byAnchor.computeIfPresent(anchor, (unused, cohorts) -> {
                cohorts.remove(cohort);
                return cohorts.isEmpty() ? null : cohorts;
            });
        }
    }

    List<Cohort> matching(PodQuery query) {
        List<Anchor> narrowest = Collections.min(
                Anchor.choices(query),
                Comparator.comparingInt(anchors ->
                        anchors.stream().mapToInt(anchor -> at(anchor).size()).sum()));
        return narrowest.stream()
                .flatMap(anchor -> at(anchor).stream())
                .filter(cohort -> query.matches(cohort.sample))
                .toList();
    }

    Collection<Cohort> all() {
        return byKey.values();
    }

    private Set<Cohort> at(Anchor anchor) {
        return byAnchor.getOrDefault(anchor, Set.of());
    }
}
