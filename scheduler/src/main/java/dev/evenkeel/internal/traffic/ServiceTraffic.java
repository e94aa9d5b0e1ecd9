package dev.evenkeel.internal.traffic;

import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.internal.model.Service;
import java.util.List;
import java.util.Optional;

/**
 * How a Service is reached.
 *
 * @param paths the external path first, if there is one; never empty
 * @param policy the policy that governs its pods
 * @param ignoredOverride a split that an annotation or a policy names and no plugin provides
 */
public record ServiceTraffic(
        Service service, List<TrafficPath> paths, Optional<PlacementPolicy> policy, Optional<String> ignoredOverride) {

    public int riseSeconds() {
        return paths.stream().mapToInt(TrafficPath::riseSeconds).max().orElse(0);
    }

    /** How long a deleted pod must keep serving. */
    public int drainSeconds(boolean lastOnItsNode) {
        return paths.stream()
                .filter(path -> lastOnItsNode || path.targetsPods())
                .mapToInt(TrafficPath::fallSeconds)
                .max()
                .orElse(0);
    }
}
