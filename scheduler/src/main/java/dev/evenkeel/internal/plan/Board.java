package dev.evenkeel.internal.plan;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.engine.Plugins;
import dev.evenkeel.internal.shape.Bounds;
import dev.evenkeel.internal.shape.Level;
import dev.evenkeel.internal.shape.Objective;
import dev.evenkeel.internal.shape.Tally;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.Workload;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private copy of the cluster on which a plan is worked out. Only the units that a change touches are judged again. */
public final class Board {
    /** One pod of a higher priority outweighs this many of the next lower. */
    private static final long PRIORITY_STEP = 1_000;

    private static final int PRIORITY_STEPS = 4;

    final Engine engine;
    final ClusterState state;
    final PlanOptions options;
    final Mobility mobility;
    final List<Workload> workloads;
    final List<Unit> units;
    final Sequencer sequencer;

    private final List<ClusterObject> objects;
    private final List<Piece> pieces;
    private final List<Integer> pendingPriorities;
    private final Standing[] standings;
    private final Standing total = new Standing();
    private final BitSet staleUnits = new BitSet();
    private final BitSet awayFromHome = new BitSet();
    private int moves;
    private int[] limitsLayout = {};
    private @Nullable Map<Piece, Position> trial;

    public Board(List<ClusterObject> objects, Plugins plugins, PlanOptions options) {
        this.objects = objects;
        this.options = options;
        this.state = ClusterState.of(objects);
        this.engine = new Engine(state, plugins);
        this.mobility = new Mobility(engine);
        this.workloads = engine.workloads().all();
        Units sorted = new Units(engine, mobility, workloads, options);
        this.units = sorted.units;
        this.pieces = List.copyOf(sorted.pieces);
        this.sequencer = new Sequencer(state, new Breaches(engine, workloads));
        this.standings = Stream.generate(Standing::new).limit(units.size()).toArray(Standing[]::new);
        this.pendingPriorities = pieces.stream()
                .filter(Piece::isPending)
                .map(Board::priority)
                .distinct()
                .sorted()
                .toList();
    }

    public List<Piece> pieces() {
        return pieces;
    }

    public List<NodeSlot> nodes() {
        return state.nodes();
    }

    public int moves() {
        return moves;
    }

    public int unplaced() {
        return (int) pieces.stream().filter(piece -> piece.node() == null).count();
    }

    public void move(Piece piece, @Nullable NodeSlot node) {
        if (piece.node() == node) {
            return;
        }
        if (trial != null) {
            trial.computeIfAbsent(piece, Position::of);
        }
        moves -= piece.isMoved() ? 1 : 0;
        state.place(piece.resident, node);
        moves += piece.isMoved() ? 1 : 0;
        awayFromHome.set(piece.id, node != piece.home);
        piece.unit.family.forEach(unit -> staleUnits.set(unit.id));
    }

    /** By piece, the index of its node, or -1. */
    public int[] layout() {
        return pieces.stream().mapToInt(piece -> indexOf(piece.node())).toArray();
    }

    public void restore(int[] layout) {
        pieces.forEach(piece -> move(piece, nodeAt(layout[piece.id])));
    }

    void restore(Collection<Position> positions) {
        positions.forEach(position -> move(position.piece(), position.node()));
    }

    /** Takes back the unit's moves. */
    void sendHome(Unit unit) {
        unit.pieces.stream().filter(Piece::isMoved).forEach(piece -> move(piece, piece.home));
    }

    /** Whether the move budget could ever bind. */
    boolean isBudgeted() {
        return options.maxMoves() < pieces.size();
    }

    /** The cost of the layout as it is, including whether the pods can be brought there. */
    public Standing standing() {
        Standing standing = new Standing();
        refresh();
        standing.add(total, 1);
        standing.setHard(sequence().stuck().size(), Math.max(0, moves - options.maxMoves()));
        return standing;
    }

    /** The same problem, under the same limits, built again from the objects with nothing carried over. */
    public Board rebuilt() {
        Board fresh = new Board(objects, engine.plugins(), options);
        pieces.forEach(piece -> fresh.pieces.get(piece.id).preferred = fresh.nodeAt(indexOf(piece.preferred)));
        fresh.restore(limitsLayout);
        fresh.fixLimits();
        return fresh;
    }

    /** Fixes each workload's eligible nodes and limits from the layout as it is. Returns whether any has changed. */
    public boolean fixLimits() {
        limitsLayout = layout();
        boolean changed = false;
        for (Unit unit : units) {
            if (unit.balanced) {
                Long override = options.moveCostMillionths();
                long moveCost =
                        override != null ? override : unit.workload.rebalance().moveCostMillionths();
                Objective objective = new Objective(
                        engine,
                        unit.workload,
                        unit.pods.size(),
                        capacity(unit, residents(unit.interchangeable())),
                        moveCost,
                        service -> new Tally());
                changed |= unit.objective == null || !unit.objective.hasLimitsOf(objective);
                unit.objective = objective;
            }
        }
        staleUnits.set(0, units.size());
        return changed;
    }

    /** By node index, how many of the unit's pods could be there if the {@code loose} ones were dealt out afresh. */
    int[] capacity(Unit unit, List<Resident> loose) {
        Tally present = Tally.of(unit.pods);
        int[] capacity = state.without(
                loose, () -> Bounds.capacity(nodes(), unit.checks, Tally.of(unit.pods), unit.pods.size()));
        // Pods may stay where they could not arrive.
        for (NodeSlot node : present.nodes()) {
            if (node.present()) {
                capacity[node.index()] = Math.max(capacity[node.index()], present.on(node));
            }
        }
        for (NodeSlot node : unit.home.nodes()) {
            if (node.present() && !unit.checks.allows(node)) {
                capacity[node.index()] = Math.max(capacity[node.index()], unit.home.on(node));
            }
        }
        return capacity;
    }

    /** Runs an experiment, takes it back, and returns where it had put each piece that it changed. */
    List<Position> tryOut(Runnable experiment) {
        Map<Piece, Position> before = new LinkedHashMap<>();
        trial = before;
        experiment.run();
        trial = null;
        List<Position> changes = before.values().stream()
                .filter(old -> old.node() != old.piece().node())
                .map(old -> Position.of(old.piece()))
                .toList();
        restore(before.values());
        return changes;
    }

    Sequence sequence() {
        return sequencer.order(awayFromHome());
    }

    List<Piece> awayFromHome() {
        return awayFromHome.stream().mapToObj(pieces::get).toList();
    }

    Standing familyStanding(Unit unit) {
        Standing sum = new Standing();
        unit.family.forEach(member -> sum.add(standing(member), 1));
        return sum;
    }

    Standing standing(Unit unit) {
        refresh();
        return standings[unit.id];
    }

    /** The moves that the unit may make, beside those of the others. */
    int budgetFor(Unit unit) {
        return Math.max(0, options.maxMoves() - (moves - unit.moves()));
    }

    long unplacedCost(Piece piece) {
        int fromTop = pendingPriorities.size() - 1 - pendingPriorities.indexOf(priority(piece));
        return (long) Math.pow(
                PRIORITY_STEP, Math.max(0, Math.min(PRIORITY_STEPS, pendingPriorities.size()) - 1 - fromTop));
    }

    static List<Resident> residents(List<Piece> pieces) {
        return pieces.stream().map(piece -> piece.resident).toList();
    }

    static int priority(Piece piece) {
        return piece.resident.pod().spec().priority();
    }

    private void refresh() {
        for (int id = staleUnits.nextSetBit(0); id >= 0; id = staleUnits.nextSetBit(id + 1)) {
            total.add(standings[id], -1);
            standings[id] = judge(units.get(id));
            total.add(standings[id], 1);
        }
        staleUnits.clear();
    }

    Standing judge(Unit unit) {
        Standing standing = unit.balanced ? Standing.of(unit.rank()) : new Standing();
        if (unit.balanced) {
            standing.set(Level.HOT_SPOT, standing.get(Level.HOT_SPOT) + unit.hotSpotFromGoingAhead());
        }
        standing.set(
                Level.UNPLACED,
                unit.pieces.stream()
                        .filter(piece -> piece.node() == null)
                        .mapToLong(this::unplacedCost)
                        .sum());
        standing.set(Level.MOVES, unit.moves());
        standing.setDisplaced(
                unit.balanced
                        ? 0
                        : (int) unit.pieces.stream()
                                .filter(piece -> piece.node() != piece.preferred)
                                .count());
        return standing;
    }

    private static int indexOf(@Nullable NodeSlot node) {
        return node == null ? -1 : node.index();
    }

    @Nullable
    NodeSlot nodeAt(int index) {
        return index < 0 ? null : nodes().get(index);
    }
}
