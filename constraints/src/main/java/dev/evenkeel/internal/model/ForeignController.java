package dev.evenkeel.internal.model;

import java.util.Map;

/**
 * An object with a pod template, of a kind whose pods Evenkeel cannot predict.
 *
 * @param kind with its API group, if it could be mistaken for a kind that is read
 * @param podLabels those of its template
 */
public record ForeignController(String kind, String namespace, String name, Map<String, String> podLabels) {
    public ForeignController {
        podLabels = Map.copyOf(podLabels);
    }
}
