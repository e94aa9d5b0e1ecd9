package dev.evenkeel.internal.state;

import dev.evenkeel.api.AffinityTerm;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The counters of one epoch. Each is filled once, when it is first asked for, and then fed by its cohorts. */
final class Counters {
    static final Predicate<Node> EVERY_NODE = node -> true;

    record Domains(String topologyKey, Predicate<Node> scope) {}

    record Key(PodQuery pods, Domains domains) {}

    private final Cluster cluster;
    private final List<NodeSlot> nodes;
    private final Cohorts cohorts;
    private final Map<Domains, Partition> partitions = new HashMap<>();
    private final QueryIndex<Counter> counterIndex = new QueryIndex<>();
    private final QueryIndex<Cluster.CarriedTerm> termIndex = new QueryIndex<>();
    final Map<Key, Counter> byQuery = new HashMap<>();
    final Map<AffinityTerm, Counter> byTerm = new HashMap<>();

    Counters(Cluster cluster, List<NodeSlot> nodes, Cohorts cohorts) {
        this.cluster = cluster;
        this.nodes = nodes;
        this.cohorts = cohorts;
        cohorts.all().forEach(this::connect);
    }

    /** Makes a cohort feed every counter that it belongs to. */
    void connect(Cohort cohort) {
        counterIndex.matching(cohort.sample).forEach(cohort::feed);
        for (AffinityTerm term : cohort.key.terms()) {
            cohort.feed(byTerm.computeIfAbsent(term, this::newTermCounter));
        }
    }

    Counter count(PodQuery pods, Domains domains) {
        return byQuery.computeIfAbsent(new Key(pods, domains), unused -> {
            Counter counter = newCounter(domains);
            counterIndex.put(pods, counter);
            cohorts.matching(pods).forEach(cohort -> cohort.feed(counter));
            return counter;
        });
    }

    List<Cluster.CarriedTerm> termsSelecting(Pod pod) {
        return new AbstractList<>() {
            private List<Cluster.CarriedTerm> terms = List.of();
            private int termsSeen;

            @Override
            public Cluster.CarriedTerm get(int index) {
                return current().get(index);
            }

            @Override
            public int size() {
                return current().size();
            }

            // Terms are only ever added within an epoch, so their number tells whether the list is stale.
            private List<Cluster.CarriedTerm> current() {
                if (termsSeen != byTerm.size()) {
                    termsSeen = byTerm.size();
                    terms = termIndex.matching(pod);
                }
                return terms;
            }
        };
    }

    long idle() {
        return Stream.concat(byQuery.values().stream(), byTerm.values().stream())
                .filter(counter -> counter.total() == 0)
                .count();
    }

    int size() {
        return byQuery.size() + byTerm.size();
    }

    private Counter newTermCounter(AffinityTerm term) {
        Counter counter = newCounter(new Domains(term.topologyKey(), EVERY_NODE));
        termIndex.put(term.query(cluster), new Cluster.CarriedTerm(term, counter));
        return counter;
    }

    private Counter newCounter(Domains domains) {
        return new Counter(partitions.computeIfAbsent(
                domains, unused -> new Partition(nodes, domains.topologyKey(), domains.scope())));
    }
}
