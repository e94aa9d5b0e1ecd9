package dev.evenkeel.api;

import org.jspecify.annotations.Nullable;

/** A pod's volume, where it matters to placement. */
public interface PodVolume {

    /**
     * A volume backed by a PersistentVolumeClaim of the pod's namespace.
     *
     * @param ownerUid for a generic ephemeral volume, the UID of the pod, which must own the claim; otherwise null
     */
    record Claimed(String claimName, @Nullable String ownerUid) implements PodVolume {}

    /** A cloud disk written into the pod's spec, which takes one of the node's attachments. */
    record Disk(Volume.Handle handle) implements PodVolume {}

    /** Data on the node's own disk, which a move would lose: {@code hostPath}, or an {@code emptyDir} not in memory. */
    record Local(String name, boolean hostPath) implements PodVolume {}
}
