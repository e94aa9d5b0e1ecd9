package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Counts;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Verdict;
import java.util.Collection;

/**
 * One limit on how far the fullest domain may be ahead of the emptiest.
 *
 * @param self 1 if an arriving pod is itself counted, else 0
 */
record Skew(Counts counts, int self, int maxSkew, int minDomains, Verdict skewed) implements Check {
    @Override
    public Verdict admits(NodeState node) {
        return counts.at(node) + self - minimum() <= maxSkew ? Verdict.ALLOWED : skewed;
    }

    /** Today's skew is no bound: arrivals in other domains lift it. */
    @Override
    public int room(NodeState node) {
        return UNLIMITED;
    }

    @Override
    public long breach(Collection<? extends NodeState> hosts) {
        return Math.max(0, counts.max() - minimum() - maxSkew);
    }

    private int minimum() {
        return counts.domains() < minDomains ? 0 : counts.min();
    }
}
