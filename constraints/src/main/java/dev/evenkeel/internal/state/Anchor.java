package dev.evenkeel.internal.state;

import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.api.Requirement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A label that a pod must have for a query to match it. Indexing both sides by anchor makes matching cost what it finds,
 * not the product of queries and pods. An empty part stands for any.
 */
record Anchor(String namespace, String key, String value) {

    /** The sets of anchors to choose from: a matching pod has one anchor of each set. */
    static List<List<Anchor>> choices(PodQuery query) {
        Collection<String> namespaces = query.namespaces() == null ? List.of("") : new TreeSet<>(query.namespaces());
        List<List<Anchor>> choices = new ArrayList<>();
        for (Requirement requirement : query.selector().requirements()) {
            if (requirement.operator() == Requirement.Operator.IN) {
                choices.add(namespaces.stream()
                        .flatMap(namespace -> requirement.values().stream()
                                .distinct()
                                .map(value -> new Anchor(namespace, requirement.key(), value)))
                        .toList());
            }
        }
        choices.add(namespaces.stream()
                .map(namespace -> new Anchor(namespace, "", ""))
                .toList());
        return choices;
    }

    static List<Anchor> of(Pod pod) {
        List<Anchor> anchors = new ArrayList<>();
        Map<String, String> labels = new TreeMap<>(pod.labels());
        labels.put("", "");
        labels.forEach((key, value) -> {
            anchors.add(new Anchor(pod.namespace(), key, value));
            anchors.add(new Anchor("", key, value));
        });
        return anchors;
    }
}
