package dev.evenkeel.api;

import java.util.Map;

/** A node selector term. One without any requirement matches no node. */
public record NodeTerm(Selector labels, Selector fields) {

    /** A preferred term, with a weight from 1 to 100. */
    public record Weighted(int weight, NodeTerm term) {}

    public boolean matches(Node node) {
        if (fields.requirements().isEmpty()) {
            return !labels.requirements().isEmpty() && labels.matches(node.labels());
        }
        return labels.matches(node.labels()) && fields.matches(Map.of(Node.BY_NAME, node.name()));
    }
}
