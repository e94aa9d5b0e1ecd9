package dev.evenkeel.internal.expand;

import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodStatus;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The order in which the ReplicaSet controller deletes pods, but for restart counts, which the model does not keep. */
final class ScaleDown {
    private static final String COST_ANNOTATION = "controller.kubernetes.io/pod-deletion-cost";

    private ScaleDown() {}

    /**
     * The first {@code count} of the pods to go. As in the controller, crowding is judged once, before any has gone.
     *
     * @param related the pods of every ReplicaSet of the same owner
     */
    static List<Resident> victims(List<Resident> pods, List<Resident> related, long count) {
        if (count <= 0) {
            return List.of();
        }
        Map<String, Long> perNode =
                related.stream().collect(Collectors.groupingBy(ScaleDown::nodeName, Collectors.counting()));
        Comparator<Resident> order = Comparator.comparing((Resident resident) -> resident.node() != null)
                .thenComparingInt(resident -> progress(resident.pod().status()))
                .thenComparing(resident -> resident.pod().status().ready())
                .thenComparingInt(resident -> cost(resident.pod()))
                .thenComparingLong(resident -> -perNode.getOrDefault(nodeName(resident), 0L))
                .thenComparing(resident -> readySince(resident.pod()), Comparator.reverseOrder())
                .thenComparing(resident -> resident.pod().meta().created(), Comparator.reverseOrder())
                .thenComparing(resident -> resident.pod().meta().uid())
                .thenComparing(resident -> resident.pod().name(), Comparator.reverseOrder());
        return pods.stream().sorted(order).limit(count).toList();
    }

    private static String nodeName(Resident resident) {
        NodeSlot node = resident.node();
        return node == null ? "" : node.name();
    }

    private static int progress(PodStatus status) {
        return switch (status.phase()) {
            case PENDING -> 0;
            case UNKNOWN -> 1;
            default -> 2;
        };
    }

    private static Instant readySince(Pod pod) {
        return Objects.requireNonNullElse(pod.status().readySince(), Instant.EPOCH);
    }

    private static int cost(Pod pod) {
        try {
            return Integer.parseInt(pod.annotations().getOrDefault(COST_ANNOTATION, "0"));
        } catch (NumberFormatException invalid) {
            return 0;
        }
    }
}
