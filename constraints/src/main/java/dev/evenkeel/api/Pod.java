package dev.evenkeel.api;

import org.jspecify.annotations.Nullable;

/**
 * A pod.
 *
 * @param nodeName null until the pod is bound
 */
public record Pod(Meta meta, PodSpec spec, @Nullable String nodeName, PodStatus status) implements ClusterObject {

    /** The label by which a Deployment tells its revisions apart. */
    public static final String TEMPLATE_HASH_LABEL = "pod-template-hash";

    /** A pod that waits for a node. */
    public static Pod of(Meta meta, PodSpec spec) {
        return new Pod(meta, spec, null, PodStatus.PENDING);
    }

    public Pod withMeta(Meta meta) {
        return new Pod(meta, spec, nodeName, status);
    }

    public Pod withNodeName(@Nullable String nodeName) {
        return new Pod(meta, spec, nodeName, status);
    }

    public Pod withStatus(PodStatus status) {
        return new Pod(meta, spec, nodeName, status);
    }
}
