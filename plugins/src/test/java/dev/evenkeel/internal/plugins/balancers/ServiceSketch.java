package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Fields;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.PluginContract;
import dev.evenkeel.api.RelatedObject;
import dev.evenkeel.api.Resources;
import dev.evenkeel.api.Taint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Local Service of type LoadBalancer, {@code edge/gw}, and what is around it. */
final class ServiceSketch {
    private final Map<String, String> labels = new HashMap<>();
    private final Map<String, String> annotations = new HashMap<>();
    private final Map<String, Object> spec = new HashMap<>(
            Map.of("type", "LoadBalancer", "externalTrafficPolicy", "Local", "ports", List.of(Map.of("port", 80))));
    private final List<Object> ingress = new ArrayList<>();
    private final List<String> finalizers = new ArrayList<>();
    private final Map<String, String> namespaceLabels = new HashMap<>();
    private final Set<String> gates = new HashSet<>();
    private final List<Node> nodes = new ArrayList<>();
    private final Set<String> providers = new HashSet<>();
    private final List<RelatedObject> related = new ArrayList<>();
    private String uid = "";

    /** On nodes whose provider IDs have this scheme. */
    static ServiceSketch on(String provider) {
        ServiceSketch sketch = new ServiceSketch();
        sketch.providers.add(provider);
        return sketch;
    }

    /** As in a manifest, which comes without nodes. */
    static ServiceSketch nowhere() {
        return new ServiceSketch();
    }

    /** Words such as {@code key:value}, where {@code ~} stands for the prefix. Null, as from an empty cell, adds none. */
    ServiceSketch annotatedAll(String prefix, @Nullable String words) {
        if (words != null) {
            Arrays.stream(words.replace("~", prefix).split(" +"))
                    .map(word -> word.split(":", 2))
                    .forEach(pair -> annotated(pair[0], pair[1]));
        }
        return this;
    }

    ServiceSketch annotated(String key, String value) {
        annotations.put(key, value);
        return this;
    }

    ServiceSketch labelled(String key, String value) {
        labels.put(key, value);
        return this;
    }

    ServiceSketch spec(String field, Object value) {
        spec.put(field, value);
        return this;
    }

    ServiceSketch ingress(Map<String, Object> entry) {
        ingress.add(entry);
        return this;
    }

    ServiceSketch finalizer(String finalizer) {
        finalizers.add(finalizer);
        return this;
    }

    /** As read from a cluster, not from a manifest. */
    ServiceSketch stored() {
        uid = "uid";
        return this;
    }

    ServiceSketch namespaceLabel(String key, String value) {
        namespaceLabels.put(key, value);
        return this;
    }

    ServiceSketch gate(String gate) {
        gates.add(gate);
        return this;
    }

    ServiceSketch node(String name, Map<String, String> labels, String... taintKeys) {
        nodes.add(Node.of(name, labels, Resources.of(Map.of()))
                .withTaints(Arrays.stream(taintKeys)
                        .map(key -> new Taint(key, "", Taint.Effect.NO_SCHEDULE))
                        .toList()));
        return this;
    }

    ServiceSketch related(String kind, Meta meta, Map<String, Object> spec, Map<String, Object> status) {
        related.add(new RelatedObject(meta, kind, new Fields(spec), new Fields(status)));
        return this;
    }

    Exposure exposure() {
        return new Exposure(
                new Meta("edge", "gw", uid, "", labels, annotations, null, Instant.EPOCH, false),
                new Fields(spec),
                new Fields(ingress),
                finalizers,
                namespaceLabels,
                gates,
                nodes,
                providers,
                related.stream().collect(Collectors.groupingBy(RelatedObject::kind)));
    }

    /** Holds the balancer to the plugin contract on this Service, which it must recognise. */
    Balancing behind(Balancer balancer) {
        PluginContract.of(balancer).withServices(exposure()).verify();
        return balancer.recognise(exposure()).orElseThrow();
    }

    boolean isBehind(Balancer balancer) {
        return balancer.recognise(exposure()).isPresent();
    }

    /** The names of the nodes that the balancer sends to. */
    List<String> targetsOf(Balancer balancer) {
        List<Balancing.Exclusion> exclusions = behind(balancer).exclusions();
        return nodes.stream()
                .filter(node -> exclusions.stream()
                        .noneMatch(exclusion -> exclusion.test().test(node)))
                .map(Node::name)
                .toList();
    }
}
