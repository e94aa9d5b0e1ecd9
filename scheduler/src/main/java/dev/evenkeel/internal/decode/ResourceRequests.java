package dev.evenkeel.internal.decode;

import dev.evenkeel.api.Resources;
import dev.evenkeel.internal.json.JsonField;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pod's effective requests, as kube-scheduler 1.34 counts them. Amounts are summed exactly and rounded once. */
final class ResourceRequests {
    private final Map<String, JsonField> statusByContainer = new HashMap<>();
    private final boolean resizeInfeasible;

    private ResourceRequests(JsonField status) {
        for (String list : List.of("containerStatuses", "initContainerStatuses")) {
            for (JsonField container : status.get(list).items()) {
                if (container.get("resources").present()) {
                    statusByContainer.put(container.get("name").text(), container);
                }
            }
        }
        resizeInfeasible = !statusByContainer.isEmpty()
                && status.get("conditions").items().stream()
                        .anyMatch(condition -> condition.get("type").text().equals("PodResizePending")
                                && condition.get("reason").text().equals("Infeasible"));
    }

    static Resources of(JsonField spec, JsonField status) {
        Map<String, BigDecimal> total = new ResourceRequests(status).ofContainers(spec);
        applyPodLevel(spec.get("resources"), total);
        add(total, Quantities.list(spec.get("overhead")));
        return Quantities.resources(total, spec);
    }

    static boolean isSidecar(JsonField initContainer) {
        return initContainer.get("restartPolicy").text().equals("Always");
    }

    private Map<String, BigDecimal> ofContainers(JsonField spec) {
        Map<String, BigDecimal> running = new HashMap<>();
        Map<String, BigDecimal> startUpPeak = new HashMap<>();
        for (JsonField init : spec.get("initContainers").items()) {
            if (isSidecar(init)) {
                add(running, resized(init));
            } else {
                Map<String, BigDecimal> besideEarlierSidecars = declared(init);
                add(besideEarlierSidecars, running);
                raise(startUpPeak, besideEarlierSidecars);
            }
        }
        spec.get("containers").items().forEach(container -> add(running, resized(container)));
        raise(running, startUpPeak);
        return running;
    }

    /** During an in-place resize a container holds the larger of its old and new size. */
    private Map<String, BigDecimal> resized(JsonField container) {
        JsonField status = statusByContainer.get(container.get("name").text());
        if (status == null) {
            return declared(container);
        }
        Map<String, BigDecimal> held = resizeInfeasible ? new HashMap<>() : declared(container);
        raise(held, Quantities.list(status.get("resources").get("requests")));
        raise(held, Quantities.list(status.get("allocatedResources")));
        return held;
    }

    /** A limit without a request is also the request. */
    private static Map<String, BigDecimal> declared(JsonField container) {
        JsonField resources = container.get("resources");
        Map<String, BigDecimal> requests = Quantities.list(resources.get("requests"));
        for (JsonField limit : resources.get("limits").members()) {
            requests.computeIfAbsent(limit.name(), unused -> Quantities.exact(limit));
        }
        return requests;
    }

    /** A pod-level limit stands in for a request that no container makes; for huge pages, whatever they request. */
    private static void applyPodLevel(JsonField resources, Map<String, BigDecimal> total) {
        Quantities.list(resources.get("limits")).forEach((name, limit) -> {
            if (isHugePages(name) || (isPodLevel(name) && !total.containsKey(name))) {
                total.put(name, limit);
            }
        });
        Quantities.list(resources.get("requests")).forEach((name, request) -> {
            if (isPodLevel(name)) {
                total.put(name, request);
            }
        });
    }

    private static boolean isPodLevel(String resource) {
        return resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY) || isHugePages(resource);
    }

    private static boolean isHugePages(String resource) {
        return resource.startsWith("hugepages-");
    }

    private static void add(Map<String, BigDecimal> total, Map<String, BigDecimal> more) {
        more.forEach((name, amount) -> total.merge(name, amount, BigDecimal::add));
    }

    private static void raise(Map<String, BigDecimal> peak, Map<String, BigDecimal> other) {
        other.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    }
}
