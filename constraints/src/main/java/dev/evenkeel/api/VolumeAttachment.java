package dev.evenkeel.api;

import org.jspecify.annotations.Nullable;

/**
 * A VolumeAttachment, which can outlast the pod that needed it.
 *
 * @param volumeName null for a volume that was written into a pod's spec
 */
public record VolumeAttachment(
        Meta meta, String driver, String nodeName, @Nullable String volumeName) implements StorageObject {}
