package dev.evenkeel.api;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Tests a plugin against what Evenkeel assumes of it, in any test framework:
 *
 * <pre>{@code
 * PluginContract.of(new SpotLimit()).withArguments(Map.of("maxPods", 2)).verify();
 * }</pre>
 *
 * <p>It runs the plugin on a small cluster while pods come and go, and reports one that throws, keeps state, reads the
 * pod's name, reads more than it declares, or is not registered. Whether the answers are the ones you meant is for
 * your own tests.
 */
public final class PluginContract {
    private static final String NAME = "[a-z0-9]+(-[a-z0-9]+)*";

    private final Plugin plugin;
    private final Arguments arguments;
    private final Pod pod;
    private final List<Node> nodes;
    private final List<Exposure> services;

    private PluginContract(Plugin plugin, Arguments arguments, Pod pod, List<Node> nodes, List<Exposure> services) {
        this.plugin = plugin;
        this.arguments = arguments;
        this.pod = pod;
        this.nodes = nodes;
        this.services = services;
    }

    /** Starts with no arguments, a small pod labelled {@code app: sample}, and three zones of two nodes. */
    public static PluginContract of(Plugin plugin) {
        return new PluginContract(plugin, Arguments.NONE, SampleCluster.POD, SampleCluster.NODES, List.of());
    }

    /** The plugin's arguments, as a policy would give them. */
    public PluginContract withArguments(Map<String, Object> values) {
        return new PluginContract(plugin, new Arguments(values), pod, nodes, services);
    }

    /** A pod that the plugin has something to say about. */
    public PluginContract withPod(Pod pod) {
        return new PluginContract(plugin, arguments, pod, nodes, services);
    }

    /** Services that the balancer must recognise. It is also tried on them with parts missing or garbled. */
    public PluginContract withServices(Exposure... services) {
        return new PluginContract(plugin, arguments, pod, nodes, List.of(services));
    }

    /** Adds labels that the plugin reads to every second node. */
    public PluginContract withSomeNodesLabelled(Map<String, String> labels) {
        List<Node> labelled = new ArrayList<>(nodes);
        for (int i = 0; i < labelled.size(); i += 2) {
            Map<String, String> all = new HashMap<>(nodes.get(i).labels());
            all.putAll(labels);
            labelled.set(i, nodes.get(i).withMeta(nodes.get(i).meta().withLabels(all)));
        }
        return withNodes(labelled);
    }

    /** Replaces the sample nodes. */
    public PluginContract withNodes(List<Node> nodes) {
        if (nodes.isEmpty()) {
            throw new IllegalArgumentException("the contract needs at least one node");
        }
        return new PluginContract(plugin, arguments, pod, List.copyOf(nodes), services);
    }

    /** Throws an {@link AssertionError} that lists every {@linkplain #violations violation}. */
    public void verify() {
        List<String> violations = violations();
        if (!violations.isEmpty()) {
            throw new AssertionError(
                    plugin.getClass().getName() + " breaks the plugin contract:\n- " + String.join("\n- ", violations));
        }
    }

    /** One sentence for each way in which the plugin breaks the contract. */
    public List<String> violations() {
        Set<String> found = new LinkedHashSet<>();
        guarded(found, () -> checkRegistration(found));
        if (plugin instanceof Rule rule) {
            guarded(found, () -> new RuleContract(rule, new SampleCluster(nodes, pod), arguments, found).check());
        }
        if (plugin instanceof Preference preference) {
            guarded(found, () -> checkPreference(preference, found));
        }
        if (plugin instanceof TrafficSplit split) {
            guarded(found, () -> new SplitContract(split, nodes, arguments, found).check());
        }
        if (plugin instanceof Balancer balancer) {
            guarded(found, () -> new BalancerContract(balancer, nodes, services, found).check());
        }
        return List.copyOf(found);
    }

    private void checkRegistration(Set<String> found) {
        if (!plugin.name().matches(NAME)) {
            found.add("its name, \"" + plugin.name() + "\", is not lower-case words joined by hyphens");
        }
        if (!(plugin instanceof Rule
                || plugin instanceof Preference
                || plugin instanceof TrafficSplit
                || plugin instanceof Balancer)) {
            found.add("it is not a Rule, a Preference, a TrafficSplit or a Balancer, so nothing would call it");
        }
        if (ServiceLoader.load(Plugin.class, plugin.getClass().getClassLoader()).stream()
                .noneMatch(provider -> provider.type() == plugin.getClass())) {
            found.add("it is not listed in META-INF/services/" + Plugin.class.getName());
        }
    }

    private void checkPreference(Preference preference, Set<String> found) {
        requireNonNull(preference.tier(), "tier() is null");
        Purity.Subject subject =
                (candidate, context) -> preference.prepare(candidate, context).map(cost -> cost::at);
        new Purity(subject, new SampleCluster(nodes, pod), arguments, found).check();
    }

    private static void guarded(Set<String> found, Runnable check) {
        try {
            check.run();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError | ServiceConfigurationError e) {
            StackTraceElement[] trace = e.getStackTrace();
            found.add("it threw " + e + (trace.length == 0 ? "" : " at " + trace[0]));
        }
    }
}
