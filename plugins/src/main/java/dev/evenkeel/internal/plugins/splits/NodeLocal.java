package dev.evenkeel.internal.plugins.splits;

import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;

/** Callers use the pods of their own node. Those with none are cut off, or fall back to their zone and then to all. */
public final class NodeLocal implements TrafficSplit {
    @Override
    public String name() {
        return "node-local";
    }

    @Override
    public double weight(Site site) {
        double weight = (double) site.callersOnNode() / site.podsOnNode();
        if (site.fallsBack()) {
            weight += (double) site.strandedCallersInZone() / site.podsInZone();
            weight += (double) site.callersInEmptyZones() / site.pods();
        }
        return weight;
    }

    @Override
    public boolean followsCallers() {
        return true;
    }
}
