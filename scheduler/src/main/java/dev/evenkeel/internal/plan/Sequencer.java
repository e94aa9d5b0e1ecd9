package dev.evenkeel.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.engine.RuleVerdict;
import dev.evenkeel.internal.rank.Level;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds an order for a layout by acting it out from the pods' present nodes, against the real rules. Pods arrive with the
 * old ones still there; no batch leaves a rule more broken, or a peak above both 2 and where it was.
 */
final class Sequencer {
    private final ClusterState state;
    private final Breaches breaches;

    Sequencer(ClusterState state, Breaches breaches) {
        this.state = state;
        this.breaches = breaches;
    }

    /** Orders the pods from their homes to where they are now, and leaves them where they are now. */
    Sequence order(List<PlannedPod> pods) {
        Rehearsal rehearsal = new Rehearsal();
        pods.forEach(rehearsal::rewind);
        rehearsal.run();
        rehearsal.goals.forEach((pod, goal) -> state.place(pod.resident, goal));
        return new Sequence(rehearsal.steps, rehearsal.stuck(), rehearsal.refusal);
    }

    private final class Rehearsal {
        final Map<PlannedPod, NodeSlot> goals = new LinkedHashMap<>();
        final List<Sequence.Step> steps = new ArrayList<>();
        String refusal = "";

        private final List<PlannedPod> homeless = new ArrayList<>();
        private final List<PlannedPod> toPlace = new ArrayList<>();
        private final Map<PlannedWorkload, List<PlannedPod>> toMoveByFamily = new LinkedHashMap<>();

        void rewind(PlannedPod pod) {
            NodeSlot goal = pod.node();
            if (goal == pod.home) {
                return;
            }
            if (goal == null) {
                homeless.add(pod);
                return;
            }
            goals.put(pod, goal);
            state.place(pod.resident, pod.home);
            (pod.isPending()
                            ? toPlace
                            : toMoveByFamily.computeIfAbsent(
                                    pod.workload.family.getFirst(), unused -> new ArrayList<>()))
                    .add(pod);
        }

        void run() {
            toPlace.sort(Comparator.comparingInt(pod -> -PlanState.priority(pod)));
            // A workload waits for room to move in one batch, and settles for part of one only when nothing else can
            // go.
            boolean progress = true;
            while (progress) {
                progress = placePending() || moveFamilies(true) || moveFamilies(false);
            }
        }

        List<PlannedPod> stuck() {
            return Stream.concat(Stream.of(homeless, toPlace), toMoveByFamily.values().stream())
                    .flatMap(List::stream)
                    .toList();
        }

        private boolean placePending() {
            List<PlannedPod> placed = arrive(toPlace, (pod, goal) -> state.place(pod.resident, goal));
            if (!placed.isEmpty()) {
                steps.add(new Sequence.Step(Sequence.Way.PLACE, placed));
                toPlace.removeAll(new HashSet<>(placed));
            }
            return !placed.isEmpty();
        }

        private boolean moveFamilies(boolean whole) {
            int before = steps.size();
            for (List<PlannedPod> waiting : toMoveByFamily.values()) {
                if (!replaceThenEvict(waiting, whole) && !whole) {
                    evictThenReplaceOne(waiting);
                }
            }
            toMoveByFamily.values().removeIf(List::isEmpty);
            return steps.size() > before;
        }

        private boolean replaceThenEvict(List<PlannedPod> waiting, boolean whole) {
            List<Resident> replacements = new ArrayList<>();
            List<PlannedPod> batch = arrive(
                    waiting.stream().filter(pod -> !pod.workload.mustEvictFirst).toList(),
                    (pod, goal) -> replacements.add(state.standIn(pod.resident, goal)));
            replacements.forEach(state::release);
            return !batch.isEmpty()
                    && (!whole || batch.size() == waiting.size())
                    && commit(Sequence.Way.REPLACE_THEN_EVICT, batch, waiting);
        }

        private void evictThenReplaceOne(List<PlannedPod> waiting) {
            for (PlannedPod pod : List.copyOf(waiting)) {
                boolean fitsAlone = state.without(List.of(pod.resident), () -> pod.checks.admits(goalOf(pod)));
                if (fitsAlone
                        && pod.workload.mayEvictFirst
                        && commit(Sequence.Way.EVICT_THEN_REPLACE, List.of(pod), waiting)) {
                    return;
                }
            }
        }

        /** Lets pods arrive, in as many rounds as the rules need, and returns those that did. */
        private List<PlannedPod> arrive(List<PlannedPod> pods, BiConsumer<PlannedPod, NodeSlot> arrival) {
            List<PlannedPod> arrived = new ArrayList<>();
            List<PlannedPod> refused = pods;
            for (int before = -1; arrived.size() > before; ) {
                before = arrived.size();
                List<PlannedPod> asking = refused;
                refused = new ArrayList<>();
                for (PlannedPod pod : asking) {
                    if (pod.checks.admits(goalOf(pod))) {
                        arrival.accept(pod, goalOf(pod));
                        arrived.add(pod);
                    } else {
                        refused.add(pod);
                    }
                }
            }
            if (!refused.isEmpty()) {
                NodeSlot goal = goalOf(refused.getFirst());
                RuleVerdict ruling = refused.getFirst().checks.refusal(goal);
                refusal = ruling == null
                        ? refusal
                        : "the " + ruling.rule() + " rule refuses a replacement on " + goal.name()
                                + " while the old pod runs ("
                                + String.join(", ", ruling.verdict().reasons()) + ")";
            }
            return arrived;
        }

        private boolean commit(Sequence.Way way, List<PlannedPod> batch, List<PlannedPod> waiting) {
            List<PlannedWorkload> family = batch.getFirst().workload.family.stream()
                    .filter(workload -> workload.balanced)
                    .toList();
            Breaches.Reading breachesBefore = breaches.before(family);
            long[] hotSpotsBefore = hotSpots(family);
            batch.forEach(pod -> state.place(pod.resident, goalOf(pod)));
            long[] hotSpotsAfter = hotSpots(family);

            Optional<String> fault = IntStream.range(0, family.size())
                            .anyMatch(i -> hotSpotsAfter[i] > hotSpotsBefore[i])
                    ? Optional.of("the rules allow only part of the moves at once, which would leave a hot spot")
                    : breachesBefore.worsened();
            if (fault.isPresent()) {
                refusal = fault.get();
                batch.forEach(pod -> state.place(pod.resident, pod.home));
                return false;
            }
            steps.add(new Sequence.Step(way, batch));
            waiting.removeAll(new HashSet<>(batch));
            return true;
        }

        private static long[] hotSpots(List<PlannedWorkload> family) {
            return family.stream()
                    .mapToLong(workload -> workload.rank().get(Level.HOT_SPOT))
                    .toArray();
        }

        private NodeSlot goalOf(PlannedPod pod) {
            return requireNonNull(goals.get(pod));
        }
    }
}
