package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;

/**
 * A namespace, for its labels.
 *
 * @param gatesBatches whether the webhook makes a batch's pods turn Ready together here. Only a running process knows.
 */
public record Namespace(Meta meta, boolean gatesBatches) implements ClusterObject {
    public static final String OPT_IN_LABEL = "evenkeel.dev/admission";

    public Namespace(Meta meta) {
        this(meta, false);
    }

    /** Whether the webhook may act in it. */
    public boolean optedIn() {
        return "enabled".equals(labels().get(OPT_IN_LABEL));
    }
}
