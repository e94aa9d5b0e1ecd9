package dev.evenkeel.internal.extender;

import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Rule;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.engine.Checks;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.engine.Plugins;
import dev.evenkeel.internal.engine.Ruling;
import dev.evenkeel.internal.place.PodPlacer;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.Workloads;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers kube-scheduler's questions, on the state thread.
 *
 * <p>kube-scheduler has applied Kubernetes' own rules to a view at least as fresh as ours, so only the rules that it
 * lacks, those of policies and outside plugins, may refuse a node. All rules shape the layout that pods are steered to.
 */
final class Advisor {
    private static final String POLICY_RULE_PREFIX = "policy-";
    /** kube-scheduler supports every field. */
    private static final String UNSUPPORTED_FIELDS_RULE = "unsupported-fields";

    private static final Verdict UNKNOWN_NODE = Verdict.refused("node(s) were not yet known to Evenkeel");

    private final ClusterState state;
    private final Engine allRules;
    private final Engine addedRules;
    private final PodPlacer placer;
    private final AssumedPods reservations;
    private final Function<Resident, @Nullable NodeSlot> moveDestination;
    private final Map<String, NodeSlot> nodesByName = new HashMap<>();
    private long indexedEpoch = -1;

    /** {@code moveDestination} gives up the room that a move holds for the pod, and names the node. */
    Advisor(
            ClusterState state,
            Plugins plugins,
            AssumedPods reservations,
            Function<Resident, @Nullable NodeSlot> moveDestination) {
        Set<String> builtIn = Plugins.builtIn().names();
        this.state = state;
        this.allRules = engine(state, plugins, rule -> !rule.equals(UNSUPPORTED_FIELDS_RULE));
        this.addedRules =
                engine(state, plugins, rule -> rule.startsWith(POLICY_RULE_PREFIX) || !builtIn.contains(rule));
        this.placer = new PodPlacer(allRules);
        this.reservations = reservations;
        this.moveDestination = moveDestination;
    }

    private static Engine engine(ClusterState state, Plugins plugins, Predicate<String> keepsRule) {
        List<Rule> rules = plugins.rules().stream()
                .filter(rule -> keepsRule.test(rule.name()))
                .toList();
        return new Engine(state, new Plugins(rules, plugins.preferences(), plugins.splits()));
    }

    Workloads workloads() {
        return allRules.workloads();
    }

    boolean balanced(Pod pod) {
        return allRules.traffic().balanced(allRules.workloads().of(pod));
    }

    /** Whether a hard rule would have to judge a node that the watch has not reported. */
    boolean lacksNodes(Pod pod, Offer offer) {
        return addedRules.checks(pod).hasRules() && !nodesByName().keySet().containsAll(offer.names());
    }

    /** One line for each of the pod's scores that has thrown. */
    List<String> failures(Pod pod) {
        return allRules.checks(pod).preferenceFailures();
    }

    /** The refusals, by position in the offer. Each filter starts a new attempt to place the pod. */
    Map<Integer, Verdict> filter(Pod pod, Offer offer) {
        reservations.release(pod.meta());
        if (!balanced(pod)) {
            return Map.of();
        }
        // The room that a move holds for this very pod must not count against it.
        destinationOf(pod);
        Map<Integer, Verdict> refusals = refusals(addedRules.checks(pod), offer);
        if (offer.size() - refusals.size() == 1) {
            // With one node left, kube-scheduler does not call prioritize.
            IntStream.range(0, offer.size())
                    .filter(position -> !refusals.containsKey(position))
                    .forEach(position ->
                            state.node(offer.names().get(position)).ifPresent(node -> reservations.hold(pod, node)));
        }
        return refusals;
    }

    /** The one node that the pod should go to, which is now reserved; empty if kube-scheduler may choose. */
    Optional<String> prioritize(Pod pod, Offer offer) {
        reservations.release(pod.meta());
        if (!balanced(pod) || state.nodes().isEmpty()) {
            return Optional.empty();
        }
        Predicate<NodeSlot> offered = offered(offer);
        Optional<NodeSlot> winner = destinationOf(pod)
                .filter(offered)
                .or(() -> Optional.ofNullable(score(pod, offered)))
                // Our view may lag, but the pod will land somewhere, and the next one must know where.
                .or(() -> Optional.ofNullable(addedRules.checks(pod).best(state.nodes(), offered)));
        winner.ifPresent(node -> reservations.hold(pod, node));
        return winner.map(NodeSlot::name);
    }

    /** Drops the nodes that filter would still refuse once their victims had gone, so that none dies in vain. */
    Map<String, ExtenderArgsReader.Victims> preempt(Pod pod, Map<String, ExtenderArgsReader.Victims> victims) {
        reservations.release(pod.meta());
        if (!balanced(pod) || !addedRules.checks(pod).hasRules()) {
            return victims;
        }
        Checks checks = addedRules.checks(pod);
        Map<String, ExtenderArgsReader.Victims> kept = new LinkedHashMap<>();
        victims.forEach((name, proposed) -> state.node(name)
                .filter(node -> admitsWithout(checks, node, Set.copyOf(proposed.uids())))
                .ifPresent(node -> kept.put(name, proposed)));
        return kept;
    }

    private Optional<NodeSlot> destinationOf(Pod pod) {
        return reservations
                .watched(pod.meta())
                .filter(watched -> watched.node() == null)
                .map(moveDestination);
    }

    private @Nullable NodeSlot score(Pod pod, Predicate<NodeSlot> offered) {
        // A copy that counts nowhere will do, and serves as well for a pod that the watch has not reported.
        Resident copy = state.standIn(pod, state.nodes().getFirst());
        state.place(copy, null);
        try {
            return placer.decide(copy, offered).node();
        } finally {
            state.release(copy);
        }
    }

    private Map<Integer, Verdict> refusals(Checks checks, Offer offer) {
        if (!checks.hasRules()) {
            return Map.of();
        }
        Map<String, NodeSlot> known = nodesByName();
        Map<Integer, Verdict> refusals = new LinkedHashMap<>();
        List<String> names = offer.names();
        for (int position = 0; position < names.size(); position++) {
            NodeSlot node = known.get(names.get(position));
            Ruling refusal = node == null ? null : checks.refusal(node);
            if (node == null || refusal != null) {
                refusals.put(position, refusal == null ? UNKNOWN_NODE : refusal.verdict());
            }
        }
        return refusals;
    }

    private boolean admitsWithout(Checks checks, NodeSlot node, Set<String> uids) {
        List<Resident> victims = node.residents().stream()
                .filter(resident -> uids.contains(resident.pod().meta().uid()))
                .toList();
        victims.forEach(victim -> state.place(victim, null));
        try {
            return checks.admits(node);
        } finally {
            victims.forEach(victim -> state.place(victim, node));
        }
    }

    private Predicate<NodeSlot> offered(Offer offer) {
        Map<String, NodeSlot> known = nodesByName();
        BitSet offered = new BitSet(known.size());
        for (String name : offer.names()) {
            NodeSlot node = known.get(name);
            if (node != null) {
                offered.set(node.index());
            }
        }
        return node -> node.present() && offered.get(node.index());
    }

    /** The state keeps its nodes sorted, which is too slow for thousands of look-ups per pod. */
    private Map<String, NodeSlot> nodesByName() {
        if (indexedEpoch != state.epoch()) {
            indexedEpoch = state.epoch();
            nodesByName.clear();
            state.nodes().forEach(node -> nodesByName.put(node.name(), node));
        }
        return nodesByName;
    }
}
