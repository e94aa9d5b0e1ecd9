package dev.evenkeel.internal.plugins.splits;

import dev.evenkeel.api.Site;
import dev.evenkeel.api.TrafficSplit;

/** Every pod gets the same share, wherever it is. */
public final class PerPod implements TrafficSplit {
    @Override
    public String name() {
        return "per-pod";
    }

    @Override
    public double weight(Site site) {
        return 1;
    }

    @Override
    public boolean alwaysEven() {
        return true;
    }
}
