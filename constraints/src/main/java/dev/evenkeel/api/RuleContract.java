package dev.evenkeel.api;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;

/** What a {@link Rule} must hold to, beyond purity: its declarations are true. */
record RuleContract(Rule rule, SampleCluster cluster, Arguments arguments, Set<String> found) {
    private static final int MOST_ARRIVALS = 20;

    void check() {
        Purity.Subject subject = (pod, context) -> rule.prepare(pod, context)
                .map(check ->
                        node -> List.of(requireNonNull(check.admits(node), "a verdict is null"), check.room(node)));
        new Purity(subject, cluster, arguments, found).check();
        rule.prepare(cluster.pod(), cluster.context(arguments))
                .ifPresent(check -> cluster.walk(() -> {
                    for (SampleCluster.Host node : cluster.nodes()) {
                        checkDependencies(check, node);
                        checkRoom(check, node);
                        checkCurable(check, node);
                        requireNonNull(check.beforeBinding(node), "beforeBinding() is null");
                    }
                    if (check.breach(cluster.hosts()) < 0) {
                        found.add("breach() is negative");
                    }
                }));
    }

    private void checkDependencies(Check check, SampleCluster.Host node) {
        Set<Change> undeclared = cluster.readsDuring(node, () -> check.admits(node));
        undeclared.removeAll(rule.dependsOn());
        if (rule.dependsOn().contains(Change.PODS_ANYWHERE)) {
            undeclared.remove(Change.PODS_ON_NODE);
        }
        undeclared.forEach(change -> found.add("its verdict depends on " + change
                + ", which dependsOn() leaves out: stale verdicts would be kept, and refused pods not retried"));
    }

    private void checkRoom(Check check, SampleCluster.Host node) {
        int room = check.room(node);
        int arrived = 0;
        for (; arrived < MOST_ARRIVALS && check.admits(node).allowed(); arrived++) {
            node.residents.add(cluster.pod());
        }
        node.residents
                .subList(node.residents.size() - arrived, node.residents.size())
                .clear();
        if (arrived > room) {
            found.add("room() is not an upper bound: a node admitted more pods than it said there was room for");
        }
    }

    private void checkCurable(Check check, SampleCluster.Host node) {
        Verdict verdict = check.admits(node);
        if (verdict.allowed()) {
            return;
        }
        List<Pod> residents = List.copyOf(node.residents);
        node.residents.clear();
        if (!verdict.curable() && check.admits(node).allowed()) {
            found.add(
                    "removing a node's pods lifts a Verdict.refused: return Verdict.crowded, so that preemption is tried");
        }
        node.residents.addAll(residents);
    }
}
