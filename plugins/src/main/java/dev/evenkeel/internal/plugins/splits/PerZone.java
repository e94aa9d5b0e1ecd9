package dev.evenkeel.internal.plugins.splits;

import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;

/** Every serving zone gets the same share, and divides it equally among its serving nodes. */
public final class PerZone implements TrafficSplit {
    @Override
    public String name() {
        return "per-zone";
    }

    @Override
    public double weight(Site site) {
        return 1.0 / site.servingNodesInZone() / site.podsOnNode();
    }
}
