package dev.evenkeel.internal.state;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Counts everything again the slow way, pod by pod, and compares. It shares no arithmetic with the counters. */
final class Recount {
    private final ClusterState state;
    private final Counters counters;
    private final List<Resident> placed;
    private final List<String> differences = new ArrayList<>();

    Recount(ClusterState state, Counters counters, Cohorts cohorts) {
        this.state = state;
        this.counters = counters;
        this.placed = Stream.concat(
                        state.pods().stream(), cohorts.all().stream().flatMap(cohort -> cohort.placed.stream()))
                .distinct()
                .filter(resident -> resident.node != null)
                .toList();
    }

    List<String> differences() {
        Map<NodeSlot, List<Pod>> byNode = new HashMap<>();
        for (Resident resident : placed) {
            byNode.computeIfAbsent(requireNonNull(resident.node), unused -> new ArrayList<>())
                    .add(resident.pod);
        }
        for (NodeSlot node : state.nodes()) {
            compareTotals(node, byNode.getOrDefault(node, List.of()));
        }
        counters.byQuery.forEach((key, counter) ->
                compare(key, counter, key.domains(), byNode, pod -> key.pods().matches(pod) ? 1 : 0));
        counters.byTerm.forEach((term, counter) -> compare(
                term,
                counter,
                new Counters.Domains(term.topologyKey(), Counters.EVERY_NODE),
                byNode,
                pod -> Collections.frequency(pod.spec().affinityTerms(), term)));
        return differences;
    }

    private void compareTotals(NodeSlot node, List<Pod> pods) {
        expect(node + " pods", pods.size(), node.podCount());
        expect(
                node + " host ports",
                pods.stream().mapToInt(pod -> pod.spec().hostPorts().size()).sum(),
                node.hostPorts().size());
        Set<String> resources = new TreeSet<>(node.node.allocatable().amounts().keySet());
        pods.forEach(pod -> resources.addAll(pod.spec().requests().amounts().keySet()));
        for (String resource : resources) {
            expect(
                    node + " " + resource,
                    pods.stream()
                            .mapToLong(pod -> pod.spec().requests().get(resource))
                            .sum(),
                    node.requested(resource));
        }
    }

    private void compare(
            Object what,
            Counter counter,
            Counters.Domains domains,
            Map<NodeSlot, List<Pod>> byNode,
            ToIntFunction<Pod> weight) {
        Map<String, Integer> expected = new HashMap<>();
        for (NodeSlot node : state.nodes()) {
            String domain = node.node.domain(domains.topologyKey());
            if (domain != null && domains.scope().test(node.node)) {
                expected.merge(
                        domain,
                        byNode.getOrDefault(node, List.of()).stream()
                                .mapToInt(weight)
                                .sum(),
                        Integer::sum);
            }
        }
        for (NodeSlot node : state.nodes()) {
            int pods = expected.getOrDefault(node.node.domain(domains.topologyKey()), 0);
            if (pods != counter.at(node)) {
                expect(what + " at " + node, pods, counter.at(node));
            }
        }
        expect(what + " domains", expected.size(), counter.domains());
        expect(
                what + " total",
                expected.values().stream().mapToInt(Integer::intValue).sum(),
                counter.total());
        expect(what + " min", expected.values().stream().min(Integer::compare).orElse(0), counter.min());
        expect(what + " max", expected.values().stream().max(Integer::compare).orElse(0), counter.max());
    }

    private void expect(String what, long recounted, long kept) {
        if (recounted != kept) {
            differences.add(what + ": kept " + kept + ", recounted " + recounted);
        }
    }
}
