package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Counts;
import dev.evenkeel.api.NodeState;

/**
 * One limit on how far the fullest domain may be ahead of the emptiest.
 *
 * @param self 1 if an arriving pod is itself counted, else 0
 */
record Skew(Counts counts, int self, int maxSkew, int minDomains) {
    boolean allowsArrival(NodeState node) {
        return counts.at(node) + self - minimum() <= maxSkew;
    }

    int excess() {
        return Math.max(0, counts.max() - minimum() - maxSkew);
    }

    private int minimum() {
        return counts.domains() < minDomains ? 0 : counts.min();
    }
}
