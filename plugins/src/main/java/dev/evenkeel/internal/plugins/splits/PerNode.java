package dev.evenkeel.internal.plugins.splits;

import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;

/** Every serving node gets the same share, however many pods it holds. */
public final class PerNode implements TrafficSplit {
    @Override
    public String name() {
        return "per-node";
    }

    @Override
    public double weight(Site site) {
        return 1.0 / site.podsOnNode();
    }
}
