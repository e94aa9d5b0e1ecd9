package dev.evenkeel.api;

/**
 * A CSIStorageCapacity.
 *
 * @param nodes the nodes that can reach this storage
 * @param largestVolumeBytes the largest volume that can be made; 0 if unknown
 */
public record StorageCapacity(Meta meta, String storageClass, Selector nodes, long largestVolumeBytes)
        implements StorageObject {}
