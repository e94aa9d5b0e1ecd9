package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Selector;
import org.jspecify.annotations.Nullable;

/** A PodDisruptionBudget. At most one of the two bounds is set. */
public record DisruptionBudget(
        Meta meta,
        Selector selector,
        @Nullable Amount minAvailable,
        @Nullable Amount maxUnavailable) implements ClusterObject {

    /** A number of pods, or a percentage of those expected. */
    public record Amount(int value, boolean percent) {
        public int roundedUp(int expected) {
            return percent ? (int) Math.ceilDiv((long) value * expected, 100) : value;
        }
    }

    /** How many pods must stay healthy when their controllers ask for {@code expected}. */
    public int desiredHealthy(int expected) {
        if (maxUnavailable != null) {
            return Math.max(0, expected - maxUnavailable.roundedUp(expected));
        }
        return minAvailable == null ? 0 : minAvailable.roundedUp(expected);
    }
}
