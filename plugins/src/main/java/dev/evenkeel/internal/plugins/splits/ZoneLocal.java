package dev.evenkeel.internal.plugins.splits;

import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;

/** Callers use the pods of their own zone, or all pods if it has none. */
public final class ZoneLocal implements TrafficSplit {
    @Override
    public String name() {
        return "zone-local";
    }

    @Override
    public double weight(Site site) {
        return (double) site.callersInZone() / site.podsInZone() + (double) site.callersInEmptyZones() / site.pods();
    }

    @Override
    public boolean followsCallers() {
        return true;
    }
}
