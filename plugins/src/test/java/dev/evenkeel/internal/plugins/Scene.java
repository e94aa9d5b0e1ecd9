package dev.evenkeel.internal.plugins;

import dev.evenkeel.api.AffinityTerm;
import dev.evenkeel.api.Arguments;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.PodSpecBuilder;
import dev.evenkeel.api.Preference;
import dev.evenkeel.api.Resources;
import dev.evenkeel.api.Rule;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.NodeSlot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A small cluster, and what one plugin says about a pod in it. Nodes a1 and a2 are in zone a, b1 in b, and x in none. */
public final class Scene {
    public static final String NAMESPACE = "shop";
    public static final String ZONE = Node.ZONE_LABEL;
    public static final String HOST = Node.HOSTNAME_LABEL;

    public final ClusterState state = new ClusterState();
    private PlacementPolicy policy;
    private int podsMade;

    public Scene() {
        with(node("a1", ZONE, "a"), node("a2", ZONE, "a"), node("b1", ZONE, "b"), node("x"));
    }

    /** A node with 4 CPUs, 4,000 bytes of memory and 10 pod slots. */
    public static Node node(String name, String... labelPairs) {
        Map<String, String> labels = new HashMap<>(Map.of(HOST, name));
        for (int i = 0; i < labelPairs.length; i += 2) {
            labels.put(labelPairs[i], labelPairs[i + 1]);
        }
        return Node.of(name, labels, Resources.of(Map.of("cpu", 4000L, "memory", 4000L, "pods", 10L)));
    }

    public static Pod pod(String app, PodSpecBuilder spec) {
        return Pod.of(Meta.of(NAMESPACE, app).withLabels(Map.of("app", app)), spec.build());
    }

    public static Pod pod(String app) {
        return pod(app, PodSpec.builder());
    }

    public static Pod terminating(Pod pod) {
        return pod.withMeta(pod.meta().withDeleting(true));
    }

    public static Selector app(String name) {
        return Selector.of(Map.of("app", name));
    }

    public static AffinityTerm term(boolean repels, int weight, String app, String topologyKey) {
        return new AffinityTerm(repels, weight, app(app), Set.of(NAMESPACE), Selector.NOTHING, topologyKey);
    }

    public static Pod podWith(String app, AffinityTerm... terms) {
        return pod(app, PodSpec.builder().affinityTerms(List.of(terms)));
    }

    public Scene with(ClusterObject... objects) {
        Stream.of(objects).forEach(state::put);
        return this;
    }

    /** Runs a copy of the pod on each of the nodes. */
    public Scene running(Pod pod, String... nodes) {
        for (String node : nodes) {
            state.put(pod.withMeta(pod.meta().withName("pod-" + podsMade++)).withNodeName(node));
        }
        return this;
    }

    public Scene under(PlacementPolicy policy) {
        this.policy = policy;
        return this;
    }

    public NodeState at(String node) {
        return state.node(node).orElseThrow();
    }

    public Check check(Rule rule, Pod pod) {
        return rule.prepare(pod, context(pod)).orElse(node -> Verdict.ALLOWED);
    }

    /** The names of the nodes that the rule admits, with spaces between them. */
    public String admitted(Rule rule, Pod pod) {
        Check check = check(rule, pod);
        return state.nodes().stream()
                .filter(node -> check.admits(node).allowed())
                .map(NodeSlot::name)
                .collect(Collectors.joining(" "));
    }

    public List<Integer> room(Rule rule, Pod pod) {
        return state.nodes().stream().map(check(rule, pod)::room).toList();
    }

    /** The nodes from best to worst, as in {@code a1 a2 < b1}. */
    public String ranking(Pod pod, Preference... preferences) {
        List<Preference.Cost> costs = Stream.of(preferences)
                .flatMap(each -> each.prepare(pod, context(pod)).stream())
                .toList();
        Map<Long, String> byCost = new TreeMap<>();
        for (NodeSlot node : state.nodes()) {
            byCost.merge(costs.stream().mapToLong(cost -> cost.at(node)).sum(), node.name(), (a, b) -> a + " " + b);
        }
        return String.join(" < ", byCost.values());
    }

    private Context context(Pod pod) {
        return new SceneContext(
                state,
                Optional.ofNullable(policy),
                Arguments.NONE,
                Optional.of(PodQuery.in(NAMESPACE, Selector.of(pod.labels()))));
    }

    private record SceneContext(
            Cluster cluster, Optional<PlacementPolicy> policy, Arguments arguments, Optional<PodQuery> siblings)
            implements Context {}
}
