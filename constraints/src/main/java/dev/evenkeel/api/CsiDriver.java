package dev.evenkeel.api;

/**
 * A CSIDriver.
 *
 * @param publishesCapacity whether it provisions only where a {@link StorageCapacity} says that it can
 */
public record CsiDriver(Meta meta, boolean publishesCapacity) implements StorageObject {}
