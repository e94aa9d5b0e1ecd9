package dev.evenkeel.internal.model;

import dev.evenkeel.api.Pod;

/** The gates that the webhook puts on a new pod. */
public enum PodGate {
    /** Keeps the pod from kube-scheduler until it has been nominated to a node. */
    STEERING("evenkeel.dev/steering"),
    /** Keeps a replacement from turning Ready before the rest of its batch. */
    BATCH_READY("evenkeel.dev/batch-ready");

    private final String key;

    PodGate(String key) {
        this.key = key;
    }

    /** Its name in a pod's spec. */
    public String key() {
        return key;
    }

    /** A scheduling gate is removed to open it, and a readiness gate stays. */
    public boolean isOn(Pod pod) {
        return (this == STEERING ? pod.spec().schedulingGates() : pod.spec().readinessGates()).contains(key);
    }

    public boolean isClosedOn(Pod pod) {
        return this == STEERING ? isOn(pod) : pod.status().unmetConditions().contains(key);
    }
}
