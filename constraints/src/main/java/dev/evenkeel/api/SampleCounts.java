package dev.evenkeel.api;

import static java.util.Objects.requireNonNull;

import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts that are made anew for each question, from the pods of just the nodes that the answer depends on. */
record SampleCounts(List<SampleCluster.Host> nodes, PodQuery pods, String topologyKey, Predicate<Node> scope)
        implements Counts {
    @Override
    public int at(NodeState node) {
        return covers(node) ? podsIn(node.node().domain(topologyKey)) : 0;
    }

    @Override
    public boolean covers(NodeState node) {
        return node.node().domain(topologyKey) != null && scope.test(node.node());
    }

    @Override
    public boolean isolates(NodeState node) {
        return covers(node) && members(node.node().domain(topologyKey)).count() == 1;
    }

    @Override
    public int total() {
        return (int) perDomain().getSum();
    }

    @Override
    public int domains() {
        return (int) names().count();
    }

    @Override
    public int min() {
        return domains() == 0 ? 0 : perDomain().getMin();
    }

    @Override
    public int max() {
        return domains() == 0 ? 0 : perDomain().getMax();
    }

    private IntSummaryStatistics perDomain() {
        return names().mapToInt(this::podsIn).summaryStatistics();
    }

    private Stream<String> names() {
        return nodes.stream()
                .filter(this::covers)
                .map(node -> requireNonNull(node.node().domain(topologyKey)))
                .distinct();
    }

    private int podsIn(@Nullable String domain) {
        return (int) members(domain)
                .flatMap(node -> node.pods().stream())
                .filter(pods::matches)
                .count();
    }

    private Stream<SampleCluster.Host> members(@Nullable String domain) {
        return nodes.stream()
                .filter(node -> covers(node) && Objects.equals(node.node().domain(topologyKey), domain));
    }
}
