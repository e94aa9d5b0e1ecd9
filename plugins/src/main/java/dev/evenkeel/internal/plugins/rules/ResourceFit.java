package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.RelatedObject;
import dev.evenkeel.api.Resources;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The pod needs a free pod slot and each resource that it requests. The node may be overcommitted on any other. */
public final class ResourceFit extends BuiltInRule {
    public ResourceFit() {
        super(Filter.RESOURCES, Change.PODS_ON_NODE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        return Optional.of(new Fit(pod.spec().requests(), context.cluster()));
    }

    private static final class Fit implements Check {
        private static final Verdict[] COMMON_REFUSALS =
                IntStream.range(0, 16).mapToObj(Fit::refusal).toArray(Verdict[]::new);

        // Bits of an index into COMMON_REFUSALS.
        private static final int PODS = 1;
        private static final int CPU = 2;
        private static final int MEMORY = 4;
        private static final int NODE_TOO_SMALL = 8;

        private final long cpuMillis;
        private final long memoryBytes;
        private final Other[] others;

        Fit(Resources requests, Cluster cluster) {
            cpuMillis = requests.cpuMillis();
            memoryBytes = requests.memoryBytes();
            others = requests.amounts().entrySet().stream()
                    .filter(request -> !request.getKey().equals(Resources.CPU)
                            && !request.getKey().equals(Resources.MEMORY))
                    .map(request -> Other.of(request.getKey(), request.getValue(), cluster))
                    .toArray(Other[]::new);
        }

        @Override
        public Verdict admits(NodeState node) {
            Resources allocatable = node.node().allocatable();
            int lacking = node.podCount() >= allocatable.pods() ? PODS : 0;
            if (cpuMillis > 0 && cpuMillis > allocatable.cpuMillis() - node.requestedCpuMillis()) {
                lacking |= cpuMillis > allocatable.cpuMillis() ? CPU | NODE_TOO_SMALL : CPU;
            }
            if (memoryBytes > 0 && memoryBytes > allocatable.memoryBytes() - node.requestedMemoryBytes()) {
                lacking |= memoryBytes > allocatable.memoryBytes() ? MEMORY | NODE_TOO_SMALL : MEMORY;
            }
            Verdict verdict = lacking == 0 ? Verdict.ALLOWED : COMMON_REFUSALS[lacking];
            for (Other other : others) {
                verdict = both(verdict, other.admits(node));
            }
            return verdict;
        }

        @Override
        public int room(NodeState node) {
            Resources allocatable = node.node().allocatable();
            long room = allocatable.pods() - node.podCount();
            if (cpuMillis > 0) {
                room = Math.min(room, (allocatable.cpuMillis() - node.requestedCpuMillis()) / cpuMillis);
            }
            if (memoryBytes > 0) {
                room = Math.min(room, (allocatable.memoryBytes() - node.requestedMemoryBytes()) / memoryBytes);
            }
            for (Other other : others) {
                room = Math.min(room, (allocatable.get(other.name()) - node.requested(other.name())) / other.amount());
            }
            return Math.clamp(room, 0, UNLIMITED);
        }

        private static Verdict refusal(int lacking) {
            List<String> reasons = new ArrayList<>();
            if ((lacking & PODS) != 0) {
                reasons.add("Too many pods");
            }
            if ((lacking & CPU) != 0) {
                reasons.add("Insufficient cpu");
            }
            if ((lacking & MEMORY) != 0) {
                reasons.add("Insufficient memory");
            }
            return new Verdict(reasons, (lacking & NODE_TOO_SMALL) == 0);
        }
    }

    /** A request for ephemeral storage, huge pages or an extended resource. */
    private record Other(String name, long amount, Verdict taken, Verdict nodeTooSmall, Verdict notOffered) {
        static Other of(String name, long amount, Cluster cluster) {
            String reason = "Insufficient " + name;
            String absence = deviceClassOf(name, cluster)
                    .map(deviceClass -> "node(s) not considered because Evenkeel does not support " + name
                            + " from DeviceClass " + deviceClass)
                    .orElse(reason);
            return new Other(name, amount, Verdict.crowded(reason), Verdict.refused(reason), Verdict.refused(absence));
        }

        /** Where no device plugin offers the resource, kube-scheduler would allocate a device of this class. */
        private static Optional<String> deviceClassOf(String resource, Cluster cluster) {
            return cluster.all(RelatedObject.class).stream()
                    .filter(object -> object.kind().equals("DeviceClass")
                            && object.spec().get("extendedResourceName").text().equals(resource))
                    .map(RelatedObject::name)
                    .findFirst();
        }

        Verdict admits(NodeState node) {
            long allocatable = node.node().allocatable().get(name);
            if (amount > allocatable) {
                return allocatable == 0 ? notOffered : nodeTooSmall;
            }
            return amount > allocatable - node.requested(name) ? taken : Verdict.ALLOWED;
        }
    }
}
