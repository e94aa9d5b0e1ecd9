package dev.evenkeel.api;

/** What a rule's verdict depends on, beside the pod, its policy and the node object. */
public enum Change {
    /** The pods on the node in question. */
    PODS_ON_NODE,
    /** Pods on any node, and the labels of their namespaces and nodes. */
    PODS_ANYWHERE,
    /** Claims, volumes, storage classes and CSI objects. */
    STORAGE
}
