package dev.evenkeel.internal.bench.parity;

import static dev.evenkeel.internal.bench.parity.Dice.map;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** One seeded cluster: nodes, storage, running pods that obey few rules, and the pending pods to be judged. */
final class RandomCluster {
    private static final Map<String, Integer> PRIORITIES =
            new TreeMap<>(Map.of("scavenger", -10, "low", 10, "high", 1000, "patient", 2000));

    private final Dice dice;
    private final RandomNodes nodes;
    private final RandomContainers containers;
    private final RandomPodTerms terms;
    private final RandomStorage storage;
    private final Map<String, Integer> healthyByApp = new HashMap<>();
    private final Map<String, Deque<Integer>> freePortsByNode = new HashMap<>();

    RandomCluster(long seed) {
        dice = new Dice(seed);
        nodes = new RandomNodes(dice);
        containers = new RandomContainers(dice);
        terms = new RandomPodTerms(dice);
        storage = new RandomStorage(dice, nodes);
    }

    /** Builds the cluster through the API server, with so many pending pods. */
    void create(Api api, int pending) {
        api.create(classesAndNamespaces());
        List<Draft> drafts = new ArrayList<>(nodes.drafts());
        drafts.addAll(storage.takeDrafts());
        IntStream.range(0, nodes.names.size() * dice.between(1, 4)).forEach(i -> drafts.add(running(i)));
        RandomPodTerms.APPS.stream().filter(unused -> dice.chance(60)).forEach(app -> drafts.add(budget(app)));
        api.create(drafts);
        for (JsonNode pod :
                api.create(IntStream.range(0, pending).mapToObj(this::pending).toList())) {
            if (pod.findValue("ephemeral") != null) {
                JsonNode metadata = pod.path("metadata");
                storage.addEphemeralClaim(
                        metadata.path("namespace").asString(),
                        metadata.path("name").asString(),
                        metadata.path("uid").asString());
            }
        }
        api.create(storage.takeDrafts());
    }

    private List<Draft> classesAndNamespaces() {
        List<Draft> drafts = new ArrayList<>();
        for (String name : RandomPodTerms.NAMESPACES) {
            drafts.add(Draft.Type.NAMESPACE.draft(
                    "", name, map("labels", map("team", dice.maybe(80, dice.oneOf("red", "blue"))))));
        }
        PRIORITIES.forEach((name, value) -> drafts.add(Draft.Type.PRIORITY_CLASS.draft(
                "", name, map(), "value", value, "preemptionPolicy", name.equals("patient") ? "Never" : null)));
        drafts.add(Draft.Type.RUNTIME_CLASS.draft(
                "",
                RandomContainers.RUNTIME_CLASS,
                map(),
                "handler",
                "sandbox",
                "overhead",
                map("podFixed", map("cpu", "250m", "memory", "512Mi"))));
        return drafts;
    }

    private Draft running(int index) {
        String namespace = terms.namespace();
        Map<String, Object> labels = terms.labels();
        String node = dice.chance(98) ? dice.oneOf(nodes.names) : "departed";
        // A kubelet runs no two pods on one port, and kube-scheduler's preemption relies on that.
        Map<String, Object> spec =
                containers.spec(freePortsByNode.computeIfAbsent(node, unused -> containers.freePorts()));
        spec.putAll(map(
                "nodeName",
                node,
                "schedulerName",
                dice.maybe(20, "another"),
                "priorityClassName",
                dice.maybe(60, dice.oneOf("scavenger", "low", "low", "high")),
                "affinity",
                map("podAffinity", terms.affinity(8), "podAntiAffinity", terms.affinity(9)),
                "volumes",
                dice.chance(35) ? storage.mounts(namespace, true) : null));
        String phase = dice.chance(90) ? "Running" : dice.oneOf("Pending", "Succeeded", "Failed");
        boolean ready = phase.equals("Running") && dice.chance(90);
        // A finished pod would be removed at once.
        boolean terminating = phase.equals("Running") && dice.chance(10);
        if (ready && !terminating) {
            healthyByApp.merge(namespace + "/" + labels.get("app"), 1, Integer::sum);
        }
        List<Map<String, Object>> conditions =
                new ArrayList<>(List.of(map("type", "Ready", "status", ready ? "True" : "False")));
        boolean resizing = dice.chance(20);
        if (resizing && dice.chance(50)) {
            conditions.add(
                    map("type", "PodResizePending", "status", "True", "reason", dice.oneOf("Infeasible", "Deferred")));
        }
        // No two start together, since kube-scheduler orders such victims arbitrarily.
        Instant started = Instant.EPOCH.plusSeconds(1000L * dice.between(1, 1000) + index);
        return Draft.Type.POD
                .draft(namespace, "running-" + index, map("labels", labels), "spec", spec)
                .withStatus(map(
                        "phase",
                        phase,
                        "startTime",
                        started.toString(),
                        "conditions",
                        conditions,
                        "containerStatuses",
                        resizing ? List.of(containers.resizedStatus()) : null))
                .terminatingIf(terminating);
    }

    /** With the status that the disruption controller would give it. */
    private Draft budget(String app) {
        String namespace = RandomPodTerms.NAMESPACES.getFirst();
        int healthy = healthyByApp.getOrDefault(namespace + "/" + app, 0);
        int desired = Math.max(0, healthy - dice.between(-1, 2));
        return Draft.Type.BUDGET
                .draft(
                        namespace,
                        app,
                        map(),
                        "spec",
                        map("minAvailable", desired, "selector", map("matchLabels", map("app", app))))
                .withStatus(map(
                        "currentHealthy",
                        healthy,
                        "desiredHealthy",
                        desired,
                        "expectedPods",
                        healthy,
                        "disruptionsAllowed",
                        Math.max(0, healthy - desired)));
    }

    private Draft pending(int index) {
        String namespace = terms.namespace();
        List<Map<String, Object>> volumes =
                new ArrayList<>(dice.chance(25) ? storage.mounts(namespace, false) : List.of());
        if (dice.chance(4)) {
            volumes.add(storage.ephemeralMount());
        }
        Map<String, Object> nodeAffinity = map(
                "requiredDuringSchedulingIgnoredDuringExecution", dice.maybe(22, nodes.selector()),
                "preferredDuringSchedulingIgnoredDuringExecution",
                        dice.maybe(10, List.of(map("weight", 1, "preference", nodes.term()))));
        Map<String, Object> spec = containers.spec(containers.freePorts());
        spec.putAll(map(
                "priorityClassName", dice.maybe(60, dice.oneOf("scavenger", "low", "high", "high", "high", "patient")),
                "schedulingGates", dice.maybe(1, List.of(map("name", "example.com/gate"))),
                "nodeSelector", dice.maybe(10, nodes.labels()),
                "tolerations", dice.several(0, 3, nodes::toleration),
                "affinity",
                        map(
                                "nodeAffinity",
                                nodeAffinity,
                                "podAffinity",
                                terms.affinity(18),
                                "podAntiAffinity",
                                terms.affinity(20)),
                "topologySpreadConstraints", dice.maybe(35, terms.spreadConstraints()),
                "volumes", volumes));
        return Draft.Type.POD.draft(namespace, "pending-" + index, map("labels", terms.labels()), "spec", spec);
    }
}
