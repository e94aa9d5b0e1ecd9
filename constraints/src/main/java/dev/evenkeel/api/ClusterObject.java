package dev.evenkeel.api;

import java.util.Map;

/** A Kubernetes object, reduced to the fields that placement reads. */
public interface ClusterObject {
    Meta meta();

    /** Empty for a cluster-scoped object. */
    default String namespace() {
        return meta().namespace();
    }

    default String name() {
        return meta().name();
    }

    default Map<String, String> labels() {
        return meta().labels();
    }

    default Map<String, String> annotations() {
        return meta().annotations();
    }
}
