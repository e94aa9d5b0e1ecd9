package dev.evenkeel.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.engine.Checks;
import dev.evenkeel.internal.shape.Level;
import dev.evenkeel.internal.shape.Objective;
import dev.evenkeel.internal.shape.Rank;
import dev.evenkeel.internal.shape.Tally;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A workload's part in a plan. */
final class Unit {
    final int id;
    final Workload workload;
    final List<Resident> pods;
    final Checks checks;
    final boolean balanced;
    final Tally home;
    final List<Piece> pieces = new ArrayList<>();

    /** The units linked to this one through Services, itself included. Their peaks depend on each other's pods. */
    List<Unit> family = new ArrayList<>(List.of(this));

    @Nullable
    Objective objective;

    /** What keeps some or all of its pods in place. */
    @Nullable
    Obstacle obstacle;

    boolean mustEvictFirst;
    boolean mayEvictFirst;

    /** Whether a hard rule has refused a shape that the search wanted. */
    boolean metRefusal;

    /** Whether it found less room than its limits would let it use. */
    boolean cramped;

    Unit(int id, Workload workload, List<Resident> pods, Checks checks, boolean balanced) {
        this.id = id;
        this.workload = workload;
        this.pods = pods;
        this.checks = checks;
        this.balanced = balanced;
        this.home = Tally.of(pods);
    }

    Objective objective() {
        return requireNonNull(objective, "only a balanced unit has an objective");
    }

    Rank rank() {
        return objective().judge(home, Tally.of(pods));
    }

    List<Piece> interchangeable() {
        return pieces.stream().filter(piece -> piece.interchangeable).toList();
    }

    /** The hot spot once the Pending pods have arrived at {@code arrival}, and before any other pod has moved. */
    long hotSpotBeforeMoves(Function<Piece, @Nullable NodeSlot> arrival) {
        Tally layout = new Tally();
        layout.addAll(home);
        pieces.stream().filter(Piece::isPending).forEach(piece -> layout.add(arrival.apply(piece), 1));
        return objective().judge(layout, layout).get(Level.HOT_SPOT);
    }

    /** What its new pods add to the hot spot by going ahead to nodes that the moves have yet to fill. */
    long hotSpotFromGoingAhead() {
        if (moves() == 0 || pieces.stream().noneMatch(piece -> piece.isPending() && piece.node() != piece.preferred)) {
            return 0;
        }
        return Math.max(0, hotSpotBeforeMoves(Piece::node) - hotSpotBeforeMoves(piece -> piece.preferred));
    }

    int moves() {
        return (int) pieces.stream().filter(Piece::isMoved).count();
    }
}
