package dev.evenkeel.internal.bench.parity;

import static dev.evenkeel.internal.bench.parity.Dice.map;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** The parts of a pod's spec and status that decide what it takes of a node: resources and host ports. */
final class RandomContainers {
    static final String RUNTIME_CLASS = "sandboxed";

    private static final String IMAGE = "example.invalid/app:1";

    private final Dice dice;

    RandomContainers(Dice dice) {
        this.dice = dice;
    }

    /** A number that one container has drawn is gone from {@code ports}, so none is used twice. */
    Map<String, Object> spec(Deque<Integer> ports) {
        boolean hostNetwork = dice.chance(4);

        List<Map<String, Object>> containers = new ArrayList<>();
        List<Map<String, Object>> initContainers = new ArrayList<>();
        for (int i = dice.chance(30) ? dice.between(1, 3) : 0; i > 0; i--) {
            Map<String, Object> container = container("init-" + i, ports, hostNetwork);
            container.putAll(map("restartPolicy", dice.maybe(50, "Always")));
            initContainers.add(container);
        }
        for (int i = dice.chance(75) ? 0 : 1; i >= 0; i--) {
            containers.add(container("main-" + i, ports, hostNetwork));
        }
        // They must cover the containers' requests, which stay below these for up to three containers.
        boolean few = containers.size() + initContainers.size() <= 3;
        Map<String, Object> podLevel = map(
                "cpu", dice.maybe(70, dice.oneOf("3", "3500m")), "memory", dice.maybe(60, dice.oneOf("6Gi", "7Gi")));
        return map(
                "containers", containers,
                "initContainers", initContainers,
                "hostNetwork", hostNetwork,
                "resources", dice.maybe(few ? 6 : 0, map(dice.oneOf("requests", "limits"), podLevel)),
                "runtimeClassName", dice.maybe(10, RUNTIME_CLASS));
    }

    Deque<Integer> freePorts() {
        return new ArrayDeque<>(dice.someOf(3, List.of(80, 443, 53)));
    }

    /** The status of the first container in the middle of an in-place resize. */
    Map<String, Object> resizedStatus() {
        return map(
                "name",
                "main-0",
                "image",
                IMAGE,
                "imageID",
                "",
                "ready",
                true,
                "restartCount",
                0,
                "allocatedResources",
                dice.maybe(70, cpuAndMemory()),
                "resources",
                dice.maybe(85, map("requests", cpuAndMemory())));
    }

    private Map<String, Object> container(String name, Deque<Integer> ports, boolean hostNetwork) {
        Map<String, Object> requests = cpuAndMemory();
        Map<String, Object> limits = map(
                "example.com/gpu", dice.maybe(7, dice.oneOf("0", "1", "2")),
                "hugepages-2Mi", dice.maybe(requests.isEmpty() ? 0 : 5, dice.oneOf("2Mi", "6Mi")));
        requests.putAll(map("ephemeral-storage", dice.maybe(8, dice.oneOf("1Gi", "6Gi"))));
        if (dice.chance(15)) {
            limits.putAll(requests);
            requests.clear();
        }
        boolean listens = !ports.isEmpty() && dice.chance(hostNetwork ? 80 : 15);
        return map(
                "name",
                name,
                "image",
                IMAGE,
                "resources",
                map("requests", requests, "limits", limits),
                "ports",
                listens ? List.of(port(ports.pop(), hostNetwork)) : null);
    }

    private Map<String, Object> cpuAndMemory() {
        return map(
                "cpu", dice.maybe(80, dice.oneOf("0", "100m", "250m", "0.5", "500m", "1", "1e-3")),
                "memory", dice.maybe(70, dice.oneOf("0", "256Mi", "1Gi", "1e9", "2Gi", "1500m")));
    }

    private Map<String, Object> port(int number, boolean hostNetwork) {
        return map(
                "containerPort",
                number,
                "hostPort",
                dice.maybe(hostNetwork ? 30 : 90, number),
                "protocol",
                dice.maybe(40, dice.oneOf("TCP", "UDP", "SCTP")),
                "hostIP",
                dice.maybe(40, dice.oneOf("0.0.0.0", "192.0.2.1", "192.0.2.2")));
    }
}
