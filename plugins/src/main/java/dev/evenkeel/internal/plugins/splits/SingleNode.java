package dev.evenkeel.internal.plugins.splits;

import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;

/** One node announces the address and takes everything.  Which one is not ours to choose. */
public final class SingleNode implements TrafficSplit {
    @Override
    public String name() {
        return "single-node";
    }

    @Override
    public double weight(Site site) {
        return site.announces() ? 1.0 / site.podsOnNode() : 0;
    }

    @Override
    public boolean placementMatters() {
        return false;
    }
}
