package dev.evenkeel.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A write that Evenkeel makes for a rule before it binds a pod.
 *
 * @param path the object's API path, such as {@code /api/v1/namespaces/shop/persistentvolumeclaims/data}
 * @param mergePatch a JSON merge patch, as nested maps
 * @param assumed the object as the patch leaves it, which rules see until the watch reports it; null if none reads it
 */
public record Action(
        String path,
        Map<String, Object> mergePatch,
        @Nullable ClusterObject assumed) {

    public Action {
        mergePatch = Map.copyOf(mergePatch);
    }
}
