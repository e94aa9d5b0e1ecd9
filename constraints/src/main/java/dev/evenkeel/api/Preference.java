package dev.evenkeel.api;

import java.util.Optional;

/** A score that chooses among nodes that are equally good for traffic and availability. */
public interface Preference extends Plugin {

    /** Costs add up within a tier, and an earlier tier always wins. */
    enum Tier {
        /** What the pod's spec prefers. */
        POD,
        /** Third-party scores. */
        PLUGIN,
        /** Soft spreading of pods that ask for none. */
        SPREAD,
        /** Free resources. */
        RESOURCES
    }

    /** A preference readied for one pod template. */
    @FunctionalInterface
    interface Cost {
        /** What one more such pod costs on the node; lower is better. It must not depend on the other candidates. */
        long at(NodeState node);
    }

    /** As {@link Rule#prepare}. */
    Optional<Cost> prepare(Pod pod, Context context);

    default Tier tier() {
        return Tier.PLUGIN;
    }
}
