package dev.evenkeel.internal.plugins.splits;

import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;

/** Every serving zone gets the same share, and divides it equally among its pods. */
public final class PerZonePod implements TrafficSplit {
    @Override
    public String name() {
        return "per-zone-pod";
    }

    @Override
    public double weight(Site site) {
        return 1.0 / site.podsInZone();
    }

    @Override
    public boolean targetsPods() {
        return true;
    }
}
