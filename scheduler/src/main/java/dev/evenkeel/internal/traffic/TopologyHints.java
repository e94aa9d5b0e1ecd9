package dev.evenkeel.internal.traffic;

import dev.evenkeel.internal.model.Service;

final class TopologyHints {
    private TopologyHints() {}

    static boolean askedFor(Service service) {
        return service.annotations()
                .getOrDefault("service.kubernetes.io/topology-mode", "")
                .equalsIgnoreCase("auto");
    }
}
