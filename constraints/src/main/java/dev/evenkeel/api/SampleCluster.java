package dev.evenkeel.api;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster that {@link PluginContract} runs a plugin on. It notes what the plugin reads. */
final class SampleCluster implements Cluster {
    static final Pod POD = Pod.of(
            Meta.of("default", "sample").withLabels(Map.of("app", "sample")),
            PodSpec.builder()
                    .requests(Resources.of(Map.of(Resources.CPU, 500L, Resources.MEMORY, 1L << 30)))
                    .build());
    static final List<Node> NODES = Stream.of("a1", "a2", "b1", "b2", "c1", "c2")
            .map(name -> Node.of(
                    name,
                    Map.of(Node.HOSTNAME_LABEL, name, Node.ZONE_LABEL, name.substring(0, 1)),
                    Resources.of(Map.of(Resources.CPU, 8000L, Resources.MEMORY, 32L << 30, Resources.PODS, 110L))))
            .toList();
    private static final int STEPS = 40;

    private record SampleContext(
            Cluster cluster, Optional<PlacementPolicy> policy, Arguments arguments, Optional<PodQuery> siblings)
            implements Context {}

    private final Pod pod;
    private final List<Host> nodes;
    private final Set<Change> reads = EnumSet.noneOf(Change.class);
    private @Nullable Host inQuestion;

    SampleCluster(List<Node> nodes, Pod pod) {
        this.pod = pod;
        this.nodes = nodes.stream()
                .sorted(Comparator.comparing(Node::name))
                .map(Host::new)
                .toList();
    }

    Pod pod() {
        return pod;
    }

    Context context(Arguments arguments) {
        Selector replicas = Selector.of(pod.labels());
        return new SampleContext(
                this,
                Optional.of(PlacementPolicy.of(Meta.of(pod.namespace(), "sample"), replicas)),
                arguments,
                Optional.of(PodQuery.in(pod.namespace(), replicas)));
    }

    Context bareContext() {
        return new SampleContext(this, Optional.empty(), Arguments.NONE, Optional.empty());
    }

    /** Visits the empty cluster and a seeded series of layouts, and leaves it empty. */
    void walk(Runnable visit) {
        Random random = new Random(1);
        for (int step = 0; step < STEPS; step++) {
            visit.run();
            Host node = nodes.get(random.nextInt(nodes.size()));
            if (random.nextInt(4) == 0 && !node.residents.isEmpty()) {
                node.residents.removeLast();
            } else {
                node.residents.add(pod.withMeta(pod.meta().withName(pod.name() + "-" + step))
                        .withNodeName(node.node().name()));
            }
        }
        nodes.forEach(node -> node.residents.clear());
    }

    List<Host> hosts() {
        return nodes.stream().filter(node -> !node.residents.isEmpty()).toList();
    }

    /** What this and earlier questions about a node have read, and any storage read in preparing for them. */
    Set<Change> readsDuring(Host node, Runnable question) {
        inQuestion = node;
        question.run();
        inQuestion = null;
        return EnumSet.copyOf(reads);
    }

    @Override
    public List<Host> nodes() {
        return nodes;
    }

    @Override
    public Counts count(PodQuery pods, String topologyKey) {
        return count(pods, topologyKey, node -> true);
    }

    @Override
    public Counts count(PodQuery pods, String topologyKey, Predicate<Node> scope) {
        return new SampleCounts(nodes, pods, topologyKey, scope);
    }

    @Override
    public List<CarriedTerm> termsSelecting(Pod other) {
        return pod.spec().affinityTerms().stream()
                .filter(term -> term.query(this).matches(other))
                .map(term ->
                        new CarriedTerm(term, count(new PodQuery(null, Selector.EVERYTHING, true), term.topologyKey())))
                .toList();
    }

    /** Every pod here is bound. */
    @Override
    public List<PlannedMount> plannedMounts() {
        return List.of();
    }

    @Override
    public int podsUsingClaim(String namespace, String claimName) {
        return (int) nodes.stream()
                .flatMap(node -> node.pods().stream())
                .filter(user -> user.namespace().equals(namespace))
                .flatMap(user -> user.spec().volumes().stream())
                .filter(volume -> volume instanceof PodVolume.Claimed claimed
                        && claimed.claimName().equals(claimName))
                .count();
    }

    @Override
    public Set<String> namespaces(Selector selector) {
        return selector.matches(Map.of("kubernetes.io/metadata.name", pod.namespace()))
                ? Set.of(pod.namespace())
                : Set.of();
    }

    @Override
    public <T extends ClusterObject> Optional<T> find(Class<T> type, String namespace, String name) {
        return all(type).stream().findFirst();
    }

    /** The sample has nothing but nodes and pods. */
    @Override
    public <T extends ClusterObject> Collection<T> all(Class<T> type) {
        if (StorageObject.class.isAssignableFrom(type)) {
            reads.add(Change.STORAGE);
        }
        return List.of();
    }

    /** A node whose every total comes from {@link #pods()}, so that no read goes unnoted. */
    final class Host implements NodeState {
        final List<Pod> residents = new ArrayList<>();
        private final Node node;

        private Host(Node node) {
            this.node = node;
        }

        @Override
        public Node node() {
            return node;
        }

        @Override
        public List<Pod> pods() {
            if (inQuestion != null) {
                reads.add(inQuestion == this ? Change.PODS_ON_NODE : Change.PODS_ANYWHERE);
            }
            return List.copyOf(residents);
        }

        @Override
        public int podCount() {
            return pods().size();
        }

        @Override
        public long requestedCpuMillis() {
            return requested(Resources.CPU);
        }

        @Override
        public long requestedMemoryBytes() {
            return requested(Resources.MEMORY);
        }

        @Override
        public long requested(String resource) {
            return pods().stream()
                    .mapToLong(resident -> resident.spec().requests().get(resource))
                    .sum();
        }

        @Override
        public List<HostPort> hostPorts() {
            return pods().stream()
                    .flatMap(resident -> resident.spec().hostPorts().stream())
                    .toList();
        }
    }
}
