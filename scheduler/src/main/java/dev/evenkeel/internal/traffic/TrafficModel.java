package dev.evenkeel.internal.traffic;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.Arguments;
import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.api.TrafficSplit;
import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.Workload;
import dev.evenkeel.internal.workload.Workloads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells how each Service is reached, and how its connections fall on its pods. */
public final class TrafficModel {
    private final ClusterState state;
    private final Workloads workloads;
    private final Map<String, TrafficSplit> splits;
    private final CallerCensus callers;
    private final Recognition recognition;

    /** {@code allowedNodes} gives the nodes that a pod's selectors and tolerations allow. */
    public TrafficModel(
            ClusterState state,
            Workloads workloads,
            Map<String, TrafficSplit> splits,
            List<Balancer> balancers,
            Function<Pod, Predicate<NodeSlot>> allowedNodes) {
        this.state = state;
        this.workloads = workloads;
        this.splits = splits;
        this.recognition = new Recognition(state, balancers, splits.keySet());
        this.callers = new CallerCensus(state, workloads, allowedNodes);
    }

    public static PodQuery podsOf(Service service) {
        return PodQuery.in(service.namespace(), service.selector());
    }

    public ServiceTraffic of(Service service) {
        Optional<PlacementPolicy> policy = state.samples(podsOf(service)).stream()
                .flatMap(pod -> workloads.policyOf(pod).stream())
                .min(Workloads.PRECEDENCE);
        return resolve(service, policy);
    }

    /** The longest of the Services' rise times. */
    public int riseSeconds(List<Service> services) {
        return services.stream()
                .mapToInt(service -> of(service).riseSeconds())
                .max()
                .orElse(0);
    }

    /** Whether evenness and the availability floor apply to the workload, and its pods may be moved for them. */
    public boolean balanced(Workload workload) {
        return workload.policy().isPresent()
                || workload.services().stream()
                        .flatMap(service -> resolve(service, Optional.empty()).paths().stream())
                        .anyMatch(TrafficPath::dependsOnPlacement);
    }

    /** The load on the pods that serve now: Ready and not terminating. */
    public Load serving(Service service) {
        return load(
                routes(service),
                state.pods(podsOf(service)).stream()
                        .filter(resident -> resident.pod().status().ready() || service.publishesNotReady())
                        .toList());
    }

    /** The load once every bound pod has started. */
    public Load planned(Service service) {
        return load(routes(service), state.pods(podsOf(service)));
    }

    /** Each pod's share, were the same pods behind another split. */
    public Map<String, Double> sharesUnder(String split, Service service, Load load) {
        Route route = route(of(service), load.path().withSplit(requireNonNull(splits.get(split), split)));
        List<Resident> pods = load.shares().keySet().stream()
                .flatMap(pod -> state.pod(service.namespace(), pod).stream())
                .toList();
        return load(List.of(route), pods).shares();
    }

    /** One route for each of the Service's paths, with the callers where they are now. */
    public List<Route> routes(Service service) {
        ServiceTraffic traffic = of(service);
        return traffic.paths().stream().map(path -> route(traffic, path)).toList();
    }

    private Route route(ServiceTraffic traffic, TrafficPath path) {
        Arguments arguments = traffic.policy()
                .map(policy -> policy.settings(path.split().name()).arguments())
                .orElse(Arguments.NONE);
        return new Route(
                path,
                arguments,
                callers.of(traffic, path),
                excluded(path),
                state.zones().size());
    }

    private ServiceTraffic resolve(Service service, Optional<PlacementPolicy> policy) {
        return new Paths(service, policy, splits).resolve(recognition.of(service, state.samples(podsOf(service))));
    }

    private Load load(List<Route> routes, List<Resident> residents) {
        Map<NodeSlot, List<String>> podsByNode = new TreeMap<>(Comparator.comparing(NodeSlot::name));
        for (Resident resident : residents) {
            NodeSlot node = resident.node();
            if (node != null) {
                podsByNode
                        .computeIfAbsent(node, unused -> new ArrayList<>())
                        .add(resident.pod().name());
            }
        }
        NodeSlot[] nodes = podsByNode.keySet().toArray(NodeSlot[]::new);
        int[] counts = podsByNode.values().stream().mapToInt(List::size).toArray();
        double[] loads = new double[nodes.length];

        List<Load.CutOff> cutOff = new ArrayList<>();
        Route worst = routes.getFirst();
        double peak = 0;
        for (Route route : routes) {
            double routePeak = route.weigh(nodes, counts, loads);
            boolean tellsMore =
                    route.path().dependsOnPlacement() && !worst.path().dependsOnPlacement();
            if (routePeak > peak + 1e-9 || (tellsMore && routePeak > peak - 1e-9)) {
                worst = route;
                peak = routePeak;
            }
            if (route.cutOff() > 0) {
                Set<NodeSlot> serving = Set.of(nodes);
                Stream<NodeSlot> stranded =
                        state.nodes().stream().filter(node -> route.dependents(node) > 0 && !serving.contains(node));
                cutOff.add(new Load.CutOff(
                        route.path(), stranded.map(NodeSlot::name).toList(), route.cutOff()));
            }
        }

        worst.weigh(nodes, counts, loads);
        int pods = Arrays.stream(counts).sum();
        SortedMap<String, Integer> podsPerNode = new TreeMap<>();
        SortedMap<String, Double> shares = new TreeMap<>();
        for (int i = 0; i < nodes.length; i++) {
            podsPerNode.put(nodes[i].name(), counts[i]);
            for (String pod : requireNonNull(podsByNode.get(nodes[i]))) {
                shares.put(pod, loads[i] / pods);
            }
        }
        List<String> excluded =
                Arrays.stream(nodes).filter(worst::excludes).map(NodeSlot::name).toList();
        return new Load(worst.path(), peak == 0 ? null : peak, podsPerNode, shares, cutOff, excluded, worst.failure());
    }

    private BitSet excluded(TrafficPath path) {
        return path.direct() && !path.targetsPods() ? recognition.leftOut(path.balancer()) : new BitSet();
    }
}
