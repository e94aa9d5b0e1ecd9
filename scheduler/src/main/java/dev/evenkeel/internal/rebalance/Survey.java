package dev.evenkeel.internal.rebalance;

import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.plan.Mobility;
import dev.evenkeel.internal.shape.Bounds;
import dev.evenkeel.internal.shape.Objective;
import dev.evenkeel.internal.shape.Tally;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.traffic.ServiceTraffic;
import dev.evenkeel.internal.traffic.TrafficModel;
import dev.evenkeel.internal.traffic.TrafficPath;
import dev.evenkeel.internal.workload.Workload;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a picture of the balanced workloads and Services. A change only marks its namespace; the looking is done later,
 * in slices short enough that no binding waits for it.
 */
final class Survey {
    private static final Duration SLICE = Duration.ofMillis(15);
    /** Callers in other namespaces and room on nodes change without marking a namespace. */
    private static final Duration REFRESH = Duration.ofSeconds(30);

    private final Engine engine;
    private final ClusterState state;
    private final ServiceGauges gauges;
    private final CostKeeper costs;
    private final Journal journal;
    private final InstantSource clock;
    private final Map<String, Map<WorkloadRef, Watched>> byNamespace = new HashMap<>();
    private final Set<String> marked = new LinkedHashSet<>();
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private Mobility mobility;
    private long epoch = -1;
    private Instant refreshedAt = Instant.EPOCH;

    Survey(Engine engine, ServiceGauges gauges, CostKeeper costs, Journal journal, InstantSource clock) {
        this.engine = engine;
        this.state = engine.state();
        this.mobility = new Mobility(engine);
        this.gauges = gauges;
        this.costs = costs;
        this.journal = journal;
        this.clock = clock;
    }

    void mark(String namespace) {
        marked.add(namespace);
    }

    Optional<Watched> find(WorkloadRef ref) {
        return Optional.ofNullable(
                byNamespace.getOrDefault(ref.namespace(), Map.of()).get(ref));
    }

    Stream<Watched> workloads() {
        return byNamespace.values().stream().flatMap(workloads -> workloads.values().stream());
    }

    /** Whether the namespace has been looked at since this process began to lead. */
    boolean covers(String namespace) {
        return byNamespace.containsKey(namespace);
    }

    /** Looks at one workload now, for a decision that cannot rest on the last round. */
    Optional<Watched> refresh(WorkloadRef ref) {
        return find(ref).flatMap(known -> look(known.sample));
    }

    void forget() {
        byNamespace.clear();
        tasks.clear();
        gauges.clear();
        epoch = -1;
    }

    void work() {
        if (tasks.isEmpty()) {
            planRound();
        }
        long end = System.nanoTime() + SLICE.toNanos();
        while (!tasks.isEmpty() && System.nanoTime() - end < 0) {
            tasks.remove().run();
        }
    }

    private void planRound() {
        Instant now = clock.instant();
        if (epoch != state.epoch() || now.isAfter(refreshedAt.plus(REFRESH))) {
            epoch = state.epoch();
            refreshedAt = now;
            // Its index of budgets would keep the namespaces that have gone.
            mobility = new Mobility(engine);
            state.all(Service.class).forEach(service -> marked.add(service.namespace()));
            state.all(PlacementPolicy.class).forEach(policy -> marked.add(policy.namespace()));
        }
        marked.forEach(this::planVisit);
        marked.clear();
    }

    private void planVisit(String namespace) {
        List<Service> services = state.all(Service.class, namespace);
        List<PlacementPolicy> policies = state.all(PlacementPolicy.class, namespace);
        Set<WorkloadRef> visited = new HashSet<>();
        Set<String> measured = new HashSet<>();
        for (Service service : services) {
            tasks.add(() -> {
                if (isBalanced(service)) {
                    measured.add(service.name());
                    gauges.measure(service, engine.traffic().serving(service));
                    visit(TrafficModel.podsOf(service), visited);
                }
            });
        }
        policies.forEach(policy -> tasks.add(() -> visit(PodQuery.in(namespace, policy.selector()), visited)));
        tasks.add(() -> {
            gauges.retain(namespace, measured);
            byNamespace
                    .computeIfAbsent(namespace, unused -> new HashMap<>())
                    .keySet()
                    .retainAll(visited);
            if (visited.isEmpty() && policies.isEmpty()) {
                byNamespace.remove(namespace);
            }
        });
    }

    private boolean isBalanced(Service service) {
        if (!service.hasSelector()) {
            return false;
        }
        ServiceTraffic traffic = engine.traffic().of(service);
        return traffic.policy().isPresent() || traffic.paths().stream().anyMatch(TrafficPath::dependsOnPlacement);
    }

    private void visit(PodQuery pods, Set<WorkloadRef> visited) {
        for (Pod sample : state.samples(pods)) {
            WorkloadRef ref = engine.workloads().refOf(sample);
            if (visited.add(ref)) {
                tasks.addFirst(() -> {
                    if (look(sample).isEmpty()) {
                        visited.remove(ref);
                    }
                });
            }
        }
    }

    /** {@code pod} may be gone; it only names the workload. */
    private Optional<Watched> look(Pod pod) {
        List<Resident> members = engine.workloads().of(pod).members().get();
        Workload workload = members.stream()
                .map(Resident::pod)
                .max(Comparator.comparing((Pod member) -> member.meta().created())
                        .thenComparing(Pod::name))
                .map(engine.workloads()::of)
                .filter(engine.traffic()::balanced)
                .orElse(null);
        if (workload == null) {
            return Optional.empty();
        }
        Instant now = clock.instant();
        Watched watched = track(workload, members, now);
        watched.backoff
                .lostGround(node -> Watched.podsOn(members, node), now)
                .ifPresent(node -> journal.setback(watched.ref, "something removed the pod that was moved to " + node));
        if (watched.standing.steady() && now.isAfter(watched.judgedAt.plus(REFRESH))) {
            watched.flawless = isFlawless(workload, members);
            watched.judgedAt = now;
        }
        if (!costs.keep(watched, workload, members)) {
            mark(watched.ref.namespace());
        }
        return Optional.of(watched);
    }

    private Watched track(Workload workload, List<Resident> members, Instant now) {
        Pod sample = workload.sample();
        long nodes = find(workload.ref())
                .filter(known ->
                        known.epoch == state.epoch() && known.sample.spec().equals(sample.spec()))
                .map(known -> known.standing.nodes())
                .orElseGet(() -> Standing.nodesFor(engine, sample));
        Standing standing = Standing.of(engine, mobility, workload, members, nodes);
        Watched watched = byNamespace
                .computeIfAbsent(sample.namespace(), unused -> new HashMap<>())
                .computeIfAbsent(workload.ref(), ref -> new Watched(ref, sample, standing, now));
        watched.update(sample, standing, now);
        watched.epoch = state.epoch();
        return watched;
    }

    private boolean isFlawless(Workload workload, List<Resident> members) {
        Tally layout = Tally.of(members);
        int[] capacity = Bounds.capacity(state.nodes(), engine.checks(workload.sample()), layout, members.size());
        return new Objective(engine, workload, members.size(), capacity, 0, service -> new Tally())
                .judge(layout, layout)
                .flawless();
    }
}
