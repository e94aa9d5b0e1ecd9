package dev.evenkeel.api;

import java.util.Map;

/**
 * A CSINode, which has the name of its node.
 *
 * @param volumeLimits how many volumes each driver can attach there; a driver without a limit is left out
 */
public record CsiNode(Meta meta, Map<String, Integer> volumeLimits) implements StorageObject {
    public CsiNode {
        volumeLimits = Map.copyOf(volumeLimits);
    }
}
