package dev.evenkeel.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PluginContractTest {
    private static final Verdict CROWDED = Verdict.crowded("node(s) were crowded");
    private static final Set<Change> ALL = EnumSet.allOf(Change.class);
    private static final String UNLISTED = "it is not listed in META-INF/services/dev.evenkeel.api.Plugin";

    private record AnyRule(String name, Set<Change> dependsOn, BiFunction<Pod, Context, Check> body) implements Rule {
        @Override
        public Optional<Check> prepare(Pod pod, Context context) {
            return Optional.ofNullable(body.apply(pod, context));
        }
    }

    private record AnyPreference(String name, BiFunction<Pod, Context, Cost> body) implements Preference {
        @Override
        public Optional<Cost> prepare(Pod pod, Context context) {
            return Optional.ofNullable(body.apply(pod, context));
        }
    }

    private record AnySplit(String name, boolean followsCallers, ToDoubleFunction<Site> body) implements TrafficSplit {
        @Override
        public double weight(Site site) {
            return body.applyAsDouble(site);
        }
    }

    static Stream<Plugin> sound() {
        return Stream.of(
                rule(
                        Set.of(),
                        (pod, context) ->
                                node -> node.node().zone().equals("a") ? Verdict.refused("no") : Verdict.ALLOWED),
                rule(Set.of(Change.PODS_ON_NODE), (pod, context) -> node -> below(2, node.podCount())),
                rule(Set.of(Change.PODS_ON_NODE), (pod, context) -> limit(2, count(context, Node.BY_NAME))),
                rule(Set.of(Change.PODS_ANYWHERE), (pod, context) -> limit(2, count(context, Node.BY_ZONE))),
                new AnyPreference("emptiest", (pod, context) -> NodeState::podCount),
                new AnySplit("by-zone", false, site -> 1.0 / site.podsInZone()),
                new AnySplit("by-caller", true, site -> 1.0 * site.callersInZone() / site.podsInZone()));
    }

    @ParameterizedTest
    @MethodSource("sound")
    void aSoundPluginLacksOnlyItsRegistration(Plugin plugin) {
        assertThat(PluginContract.of(plugin).violations()).containsExactly(UNLISTED);
    }

    static Stream<Arguments> faulty() {
        AtomicInteger calls = new AtomicInteger();
        AtomicReference<Pod> lastPod = new AtomicReference<>();
        Plugin neither = () -> "neither";
        return Stream.of(
                fault("not lower-case words", new AnySplit("My Split", false, site -> 1)),
                fault("nothing would call it", neither),
                fault("nothing was tested", rule(ALL, (pod, context) -> null)),
                fault("a verdict is null", rule(ALL, (pod, context) -> node -> null)),
                fault(
                        "threw java.lang.ArithmeticException",
                        rule(ALL, (pod, context) -> node -> below(9, 6 / (3 - node.podCount())))),
                fault(
                        "threw for a pod with no labels",
                        rule(
                                ALL,
                                (pod, context) -> limit(
                                        2,
                                        context.cluster()
                                                .count(context.siblings().orElseThrow(), Node.BY_NAME)))),
                fault("two answers", rule(ALL, (pod, context) -> node -> below(100, calls.incrementAndGet()))),
                fault("two answers", new AnyPreference("clock", (pod, context) -> node -> System.nanoTime())),
                fault("preparing for another pod", new AnyPreference("shared", (pod, context) -> {
                    lastPod.set(pod);
                    return node -> lastPod.get().labels().size();
                })),
                fault("go stale", rule(ALL, (pod, context) -> {
                    int total = count(context, Node.BY_NAME).total();
                    return node -> below(5, total);
                })),
                fault(
                        "the pod's name",
                        new AnyPreference(
                                "named", (pod, context) -> node -> pod.name().length())),
                fault(
                        "depends on PODS_ON_NODE",
                        rule(Set.of(), (pod, context) -> node -> below(1000, node.podCount()))),
                fault(
                        "depends on PODS_ANYWHERE",
                        rule(Set.of(Change.PODS_ON_NODE), (pod, context) -> limit(1000, count(context, Node.BY_ZONE)))),
                fault("depends on STORAGE", rule(Set.of(), (pod, context) -> {
                    int claims = context.cluster().all(Claim.class).size();
                    return node -> below(1, claims);
                })),
                fault(
                        "return Verdict.crowded",
                        rule(
                                ALL,
                                (pod, context) ->
                                        node -> node.podCount() > 0 ? Verdict.refused("no") : Verdict.ALLOWED)),
                fault("room() is not an upper bound", rule(ALL, (pod, context) -> new Check() {
                    @Override
                    public Verdict admits(NodeState node) {
                        return below(3, node.podCount());
                    }

                    @Override
                    public int room(NodeState node) {
                        return Math.max(0, 2 - node.podCount());
                    }
                })),
                fault("the weight Infinity", new AnySplit("infinite", false, site -> 1.0 / (site.podsOnNode() - 1))),
                fault("the weight -1.0", new AnySplit("negative", false, site -> -1)),
                fault("every weight is zero", new AnySplit("zero", false, site -> 0)),
                fault("two weights", new AnySplit("counting", false, site -> calls.incrementAndGet())),
                fault("reads callers", new AnySplit("undeclared", false, Site::callersOnNode)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faulty")
    void aFaultIsNamed(String fault, Plugin plugin) {
        assertThatThrownBy(PluginContract.of(plugin)::verify)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(fault);
    }

    private static Arguments fault(String fault, Plugin plugin) {
        return Arguments.of(fault, plugin);
    }

    private static Rule rule(Set<Change> dependsOn, BiFunction<Pod, Context, Check> body) {
        return new AnyRule("sample", dependsOn, body);
    }

    private static Counts count(Context context, String topologyKey) {
        return context.cluster().count(PodQuery.in("default", Selector.EVERYTHING), topologyKey);
    }

    private static Check limit(int limit, Counts counts) {
        return node -> below(limit, counts.at(node));
    }

    private static Verdict below(int limit, int count) {
        return count < limit ? Verdict.ALLOWED : CROWDED;
    }
}
