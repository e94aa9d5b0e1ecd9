package dev.evenkeel.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What a {@link TrafficSplit} must hold to: usable weights, the same each time, from what it declares. */
record SplitContract(TrafficSplit split, List<Node> nodes, Arguments arguments, Set<String> found) {
    private static final int LAYOUTS = 50;

    void check() {
        Random random = new Random(1);
        List<Site> sites = new ArrayList<>();
        for (int i = 0; i < LAYOUTS; i++) {
            Map<Node, Integer> layout = new LinkedHashMap<>();
            nodes.stream()
                    .filter(node -> random.nextInt(3) > 0)
                    .forEach(node -> layout.put(node, 1 + random.nextInt(4)));
            layout.keySet().forEach(node -> sites.add(new SampleSite(node, layout)));
        }
        List<Double> weights = sites.stream().map(split::weight).toList();
        weights.stream()
                .filter(weight -> weight < 0 || !Double.isFinite(weight))
                .findFirst()
                .ifPresent(
                        weight -> found.add("it gave the weight " + weight + "; weights are finite and not negative"));
        if (weights.stream().allMatch(weight -> weight == 0)) {
            found.add("every weight is zero, so no pod would get traffic");
        }
        if (!weights.equals(
                sites.reversed().stream().map(split::weight).toList().reversed())) {
            found.add("it gave two weights for one site: it keeps state, or reads a clock or a random number");
        }
    }

    /** A site of a layout in which every node has one caller. */
    private final class SampleSite implements Site {
        private final Node node;
        private final Map<Node, Integer> layout;

        SampleSite(Node node, Map<Node, Integer> layout) {
            this.node = node;
            this.layout = layout;
        }

        @Override
        public Node node() {
            return node;
        }

        @Override
        public Arguments arguments() {
            return arguments;
        }

        @Override
        public int podsOnNode() {
            return podsOn(node);
        }

        @Override
        public int podsInZone() {
            return nodes.stream()
                    .filter(this::sharesZone)
                    .mapToInt(this::podsOn)
                    .sum();
        }

        @Override
        public int pods() {
            return nodes.stream().mapToInt(this::podsOn).sum();
        }

        @Override
        public int servingNodesInZone() {
            return (int) layout.keySet().stream().filter(this::sharesZone).count();
        }

        @Override
        public int servingNodes() {
            return layout.size();
        }

        @Override
        public int servingZones() {
            return zones().size();
        }

        @Override
        public boolean hasFewestPods() {
            return node.equals(Collections.min(layout.keySet(), Comparator.comparingInt(this::podsOn)));
        }

        @Override
        public int callersOnNode() {
            return callers(node::equals);
        }

        @Override
        public int callersInZone() {
            return callers(this::sharesZone);
        }

        @Override
        public int strandedCallersInZone() {
            return callers(other -> sharesZone(other) && podsOn(other) == 0);
        }

        @Override
        public int callersInEmptyZones() {
            return callers(other -> !zones().contains(other.zone()));
        }

        @Override
        public boolean fallsBack() {
            return true;
        }

        private int callers(Predicate<Node> where) {
            if (!split.followsCallers()) {
                found.add("it reads callers, which are counted only if followsCallers() is true");
            }
            return (int) nodes.stream().filter(where).count();
        }

        private Set<String> zones() {
            return layout.keySet().stream().map(Node::zone).collect(Collectors.toSet());
        }

        private boolean sharesZone(Node other) {
            return other.zone().equals(node.zone());
        }

        private int podsOn(Node other) {
            return layout.getOrDefault(other, 0);
        }
    }
}
