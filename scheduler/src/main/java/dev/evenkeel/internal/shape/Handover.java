package dev.evenkeel.internal.shape;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Orders a rollout's new pods so that each node hands over in place. The old ReplicaSet deletes in order of deletion
 * cost, so each new pod goes beside the first old pod that no earlier new pod has made spare.
 */
final class Handover {
    private static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

    /** The ReplicaSet controller's order, as far as it can be foreseen. */
    private static final Comparator<Resident> FIRST_DELETED = Comparator.comparing(
                    (Resident old) -> old.pod().status().ready())
            .thenComparingLong(Handover::deletionCost)
            .thenComparing(old -> old.pod().name());

    private Handover() {}

    /** {@code missing} holds the new pods that the target shape still lacks. */
    static Optional<NodeSlot> next(List<Resident> outgoing, Tally missing, Predicate<NodeSlot> takes) {
        List<Resident> remaining = outgoing.stream()
                .filter(old -> old.node() != null && !old.pod().meta().deleting())
                .sorted(FIRST_DELETED)
                .toList();
        Tally old = Tally.of(remaining);
        // Nodes whose old pods are too few for the shape: deleted ahead of their replacements, or new to it.
        Optional<NodeSlot> uncovered = missing.nodes().stream()
                .filter(node -> missing.on(node) > old.on(node) && takes.test(node))
                .min(Comparator.<NodeSlot>comparingInt(node -> old.on(node) - missing.on(node))
                        .thenComparingInt(old::on));

        int spare = remaining.size() - missing.total();
        if (spare < 0 && uncovered.isPresent()) {
            return uncovered;
        }
        Tally passed = new Tally();
        for (int i = 0; i < remaining.size(); i++) {
            NodeSlot node = requireNonNull(remaining.get(i).node());
            passed.add(node, 1);
            boolean awaitsSuccessor = passed.on(node) > old.on(node) - missing.on(node);
            if (awaitsSuccessor && takes.test(node)) {
                return Optional.of(node);
            }
            if (i >= spare && uncovered.isPresent()) {
                return uncovered;
            }
        }
        return uncovered;
    }

    private static long deletionCost(Resident resident) {
        try {
            return Integer.parseInt(resident.pod().annotations().getOrDefault(DELETION_COST, "0"));
        } catch (NumberFormatException invalid) {
            return 0;
        }
    }
}
