package dev.evenkeel.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.engine.Ruling;
import dev.evenkeel.internal.shape.Level;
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

    /** Orders the pieces from their homes to where they are now, and leaves them where they are now. */
    Sequence order(List<Piece> pieces) {
        Rehearsal rehearsal = new Rehearsal();
        pieces.forEach(rehearsal::rewind);
        rehearsal.run();
        rehearsal.goals.forEach((piece, goal) -> state.place(piece.resident, goal));
        return new Sequence(rehearsal.steps, rehearsal.stuck(), rehearsal.refusal);
    }

    private final class Rehearsal {
        final Map<Piece, NodeSlot> goals = new LinkedHashMap<>();
        final List<Sequence.Step> steps = new ArrayList<>();
        String refusal = "";

        private final List<Piece> homeless = new ArrayList<>();
        private final List<Piece> toPlace = new ArrayList<>();
        private final Map<Unit, List<Piece>> toMoveByFamily = new LinkedHashMap<>();

        void rewind(Piece piece) {
            NodeSlot goal = piece.node();
            if (goal == piece.home) {
                return;
            }
            if (goal == null) {
                homeless.add(piece);
                return;
            }
            goals.put(piece, goal);
            state.place(piece.resident, piece.home);
            (piece.isPending()
                            ? toPlace
                            : toMoveByFamily.computeIfAbsent(piece.unit.family.getFirst(), unused -> new ArrayList<>()))
                    .add(piece);
        }

        void run() {
            toPlace.sort(Comparator.comparingInt(piece -> -Board.priority(piece)));
            // A workload waits for room to move in one batch, and settles for part of one only when nothing else can
            // go.
            boolean progress = true;
            while (progress) {
                progress = placePending() || moveFamilies(true) || moveFamilies(false);
            }
        }

        List<Piece> stuck() {
            return Stream.concat(Stream.of(homeless, toPlace), toMoveByFamily.values().stream())
                    .flatMap(List::stream)
                    .toList();
        }

        private boolean placePending() {
            List<Piece> placed = arrive(toPlace, (piece, goal) -> state.place(piece.resident, goal));
            if (!placed.isEmpty()) {
                steps.add(new Sequence.Step(Sequence.Way.PLACE, placed));
                toPlace.removeAll(new HashSet<>(placed));
            }
            return !placed.isEmpty();
        }

        private boolean moveFamilies(boolean whole) {
            int before = steps.size();
            for (List<Piece> waiting : toMoveByFamily.values()) {
                if (!replaceThenEvict(waiting, whole) && !whole) {
                    evictThenReplaceOne(waiting);
                }
            }
            toMoveByFamily.values().removeIf(List::isEmpty);
            return steps.size() > before;
        }

        private boolean replaceThenEvict(List<Piece> waiting, boolean whole) {
            List<Resident> replacements = new ArrayList<>();
            List<Piece> batch = arrive(
                    waiting.stream().filter(piece -> !piece.unit.mustEvictFirst).toList(),
                    (piece, goal) -> replacements.add(state.standIn(piece.resident, goal)));
            replacements.forEach(state::release);
            return !batch.isEmpty()
                    && (!whole || batch.size() == waiting.size())
                    && commit(Sequence.Way.REPLACE_THEN_EVICT, batch, waiting);
        }

        private void evictThenReplaceOne(List<Piece> waiting) {
            for (Piece piece : List.copyOf(waiting)) {
                boolean fitsAlone = state.without(List.of(piece.resident), () -> piece.checks.admits(goalOf(piece)));
                if (fitsAlone
                        && piece.unit.mayEvictFirst
                        && commit(Sequence.Way.EVICT_THEN_REPLACE, List.of(piece), waiting)) {
                    return;
                }
            }
        }

        /** Lets pieces arrive, in as many rounds as the rules need, and returns those that did. */
        private List<Piece> arrive(List<Piece> pieces, BiConsumer<Piece, NodeSlot> arrival) {
            List<Piece> arrived = new ArrayList<>();
            List<Piece> refused = pieces;
            for (int before = -1; arrived.size() > before; ) {
                before = arrived.size();
                List<Piece> asking = refused;
                refused = new ArrayList<>();
                for (Piece piece : asking) {
                    if (piece.checks.admits(goalOf(piece))) {
                        arrival.accept(piece, goalOf(piece));
                        arrived.add(piece);
                    } else {
                        refused.add(piece);
                    }
                }
            }
            if (!refused.isEmpty()) {
                NodeSlot goal = goalOf(refused.getFirst());
                Ruling ruling = refused.getFirst().checks.refusal(goal);
                refusal = ruling == null
                        ? refusal
                        : "the " + ruling.rule() + " rule refuses a replacement on " + goal.name()
                                + " while the old pod runs ("
                                + String.join(", ", ruling.verdict().reasons()) + ")";
            }
            return arrived;
        }

        private boolean commit(Sequence.Way way, List<Piece> batch, List<Piece> waiting) {
            List<Unit> family = batch.getFirst().unit.family.stream()
                    .filter(unit -> unit.balanced)
                    .toList();
            Breaches.Reading breachesBefore = breaches.before(family);
            long[] hotSpotsBefore = hotSpots(family);
            batch.forEach(piece -> state.place(piece.resident, goalOf(piece)));
            long[] hotSpotsAfter = hotSpots(family);

            Optional<String> fault = IntStream.range(0, family.size())
                            .anyMatch(i -> hotSpotsAfter[i] > hotSpotsBefore[i])
                    ? Optional.of("the rules allow only part of the moves at once, which would leave a hot spot")
                    : breachesBefore.worsened();
            if (fault.isPresent()) {
                refusal = fault.get();
                batch.forEach(piece -> state.place(piece.resident, piece.home));
                return false;
            }
            steps.add(new Sequence.Step(way, batch));
            waiting.removeAll(new HashSet<>(batch));
            return true;
        }

        private static long[] hotSpots(List<Unit> family) {
            return family.stream()
                    .mapToLong(unit -> unit.rank().get(Level.HOT_SPOT))
                    .toArray();
        }

        private NodeSlot goalOf(Piece piece) {
            return requireNonNull(goals.get(piece));
        }
    }
}
