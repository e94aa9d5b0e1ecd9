package dev.evenkeel.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.engine.Checks;
import dev.evenkeel.internal.shape.Tally;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Proposes changes for the solver to judge. Changing one pod's node seldom changes a peak, so most proposals undo part
 * of the plan and make it again in another order, letting a unit that was held back go first.
 */
public final class Neighbourhood {
    private static final int SEARCH_FOR_RIVALS = 20;
    private static final int MOST_CLAIMED = 12;
    private static final int MOST_SHARING_BUDGET = 40;

    private final Board board;
    private final Contest contest;
    private final Reshaper reshaper;
    private final BudgetSplit budgetSplit;
    private final Map<Resident, Piece> pieceOf = new HashMap<>();

    public Neighbourhood(Board board, Contest contest) {
        this.board = board;
        this.contest = contest;
        this.reshaper = new Reshaper(board);
        this.budgetSplit = new BudgetSplit(board);
        board.pieces().forEach(piece -> pieceOf.put(piece.resident, piece));
    }

    /** New nodes for some pieces; empty if this try came to nothing. The board is left as it was. */
    public List<Position> propose(RandomGenerator random) {
        List<Unit> heldBack = contest.heldBack();
        if (heldBack.isEmpty() || board.nodes().isEmpty()) {
            return List.of();
        }
        Attempt attempt = new Attempt(heldBack.get(random.nextInt(heldBack.size())), random);
        List<Position> changes = board.tryOut(attempt::make);
        boolean strands = changes.stream()
                .anyMatch(change -> change.node() == null && !change.piece().isPending());
        return strands ? List.of() : changes;
    }

    private final class Attempt {
        private final Unit unit;
        private final RandomGenerator random;

        Attempt(Unit unit, RandomGenerator random) {
            this.unit = unit;
            this.random = random;
        }

        void make() {
            List<Runnable> ways = new ArrayList<>(List.of(this::goFirst, this::displace, this::claim, this::claim));
            if (unit.balanced && board.isBudgeted()) {
                ways.addAll(List.of(this::goFirst, this::splitBudget));
            }
            if (unit.pieces.stream().anyMatch(piece -> piece.node() == null)) {
                ways.addAll(Collections.nCopies(3, this::makeRoom));
            }
            if (unit.balanced
                    && (unit.family.size() > 1 || unit.interchangeable().size() < unit.pieces.size())) {
                ways.addAll(List.of(this::relocate, this::relocate, this::emptyNode, this::fillNode));
            }
            pick(ways).run();
        }

        /** Takes back its own and some rivals' moves, and plans them again with the unit first. */
        private void goFirst() {
            Set<Unit> order = new LinkedHashSet<>(List.of(unit));
            for (int rivals = random.nextInt(4); rivals > 0; rivals--) {
                rival(random.nextBoolean()).ifPresent(piece -> order.add(piece.unit));
            }
            order.forEach(each -> each.pieces.stream()
                    .filter(piece -> !piece.isPending() || piece.interchangeable || !each.balanced)
                    .forEach(piece -> board.move(piece, piece.home)));
            // Sometimes with fewer moves than it would like, which leaves room and budget to the others.
            settle(unit, random.nextInt(4) == 0 ? random.nextInt(unit.pieces.size() + 1) : Integer.MAX_VALUE);
            order.stream().skip(1).forEach(rival -> settle(rival, Integer.MAX_VALUE));
        }

        /** Pushes a few rival pods off their nodes, lets the unit have the room, and finds them new places. */
        private void displace() {
            Set<Unit> displaced = new LinkedHashSet<>();
            for (int pods = 1 + random.nextInt(3); pods > 0; pods--) {
                rival(random.nextBoolean()).ifPresent(piece -> {
                    displaced.add(piece.unit);
                    board.move(piece, null);
                });
            }
            settle(unit, Integer.MAX_VALUE);
            displaced.forEach(rival -> settle(rival, Integer.MAX_VALUE));
        }

        /** Lets the unit have whole nodes. Sometimes a rival that this displaces does the same in its turn. */
        private void claim() {
            List<Unit> displaced = claimFor(unit);
            if (!displaced.isEmpty() && random.nextBoolean()) {
                Unit next = pick(displaced);
                displaced = Stream.concat(
                                claimFor(next).stream(), displaced.stream().filter(other -> other != next))
                        .distinct()
                        .toList();
            }
            displaced.forEach(rival -> settle(rival, Integer.MAX_VALUE));
        }

        /** Clears some nodes, settles the claimant, puts back what still fits, and returns the units of the rest. */
        private List<Unit> claimFor(Unit claimant) {
            Set<NodeSlot> nodes = new LinkedHashSet<>();
            for (int tries = 1 + random.nextInt(MOST_CLAIMED); tries > 0; tries--) {
                nodes.add(nodeWantedBy(claimant));
            }
            // Pods that the plan has brought here may well go elsewhere for nothing.
            boolean arrivalsOnly = random.nextInt(3) == 0;
            List<Position> lifted = nodes.stream()
                    .flatMap(node -> piecesOn(node).stream())
                    .filter(piece -> piece.unit != claimant && (!arrivalsOnly || piece.node() != piece.home))
                    .map(Position::of)
                    .collect(Collectors.toCollection(ArrayList::new));
            int budget = board.budgetFor(claimant);
            lifted.forEach(position -> board.move(position.piece(), null));
            settleWithin(claimant, budget);
            Collections.shuffle(lifted, random);
            Set<Unit> displaced = new LinkedHashSet<>();
            for (Position position : lifted) {
                if (position.piece().checks.admits(requireNonNull(position.node()))) {
                    board.move(position.piece(), position.node());
                } else {
                    displaced.add(position.piece().unit);
                }
            }
            return List.copyOf(displaced);
        }

        /** Divides the moves afresh among the unit, others that have made some, and others that want more. */
        private void splitBudget() {
            List<Unit> others = Stream.concat(
                            board.awayFromHome().stream().map(piece -> piece.unit), contest.heldBack().stream())
                    .filter(other -> other.balanced && other != unit)
                    .distinct()
                    .collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(others, random);
            budgetSplit.forget(unit);
            Map<Unit, Integer> shares = budgetSplit.among(Stream.concat(Stream.of(unit), others.stream())
                    .limit(MOST_SHARING_BUDGET)
                    .toList());
            shares.entrySet().removeIf(share -> share.getKey().moves() == share.getValue());
            shares.keySet().forEach(board::sendHome);
            shares.forEach(this::settle);
        }

        /** Clears just enough of one node for a Pending pod. */
        private void makeRoom() {
            Piece pending = pick(
                    unit.pieces.stream().filter(piece -> piece.node() == null).toList());
            List<NodeSlot> allowed =
                    board.nodes().stream().filter(pending.checks::allows).toList();
            if (allowed.isEmpty()) {
                return;
            }
            NodeSlot node = pick(allowed);
            List<Piece> lifted = new ArrayList<>(piecesOn(node));
            Collections.shuffle(lifted, random);
            lifted.forEach(piece -> board.move(piece, null));
            for (Piece piece : lifted) {
                board.move(piece, node);
                if (!pending.checks.admits(node)) {
                    board.move(piece, null);
                }
            }
            if (pending.checks.admits(node)) {
                board.move(pending, node);
                lifted.stream()
                        .filter(piece -> piece.node() == null)
                        .map(piece -> piece.unit)
                        .distinct()
                        .toList()
                        .forEach(rival -> settle(rival, Integer.MAX_VALUE));
            } else {
                lifted.forEach(piece -> board.move(piece, node));
            }
        }

        private void relocate() {
            List<Piece> family = familyPieces();
            for (int pods = 1 + random.nextInt(2); pods > 0; pods--) {
                Piece piece = pick(family);
                NodeSlot node =
                        switch (random.nextInt(3)) {
                            case 0 -> piece.home;
                            case 1 -> pick(family).node();
                            default -> pick(board.nodes());
                        };
                if (node != null && (node == piece.home || piece.checks.admits(node))) {
                    board.move(piece, node);
                }
            }
        }

        private void emptyNode() {
            List<Piece> family = familyPieces();
            NodeSlot emptied = pick(family).node();
            for (Piece piece : family) {
                Tally pods = familyTally();
                if (piece.node() == emptied) {
                    pods.nodes().stream()
                            .filter(node -> node != emptied && piece.checks.admits(node))
                            .min(Comparator.comparingInt(pods::on))
                            .ifPresent(node -> board.move(piece, node));
                }
            }
        }

        private void fillNode() {
            NodeSlot node = pick(board.nodes());
            List<Piece> family = new ArrayList<>(familyPieces());
            Collections.shuffle(family, random);
            for (boolean moved = true; moved; ) {
                Tally pods = familyTally();
                ToIntFunction<Piece> crowd =
                        piece -> Optional.ofNullable(piece.node()).map(pods::on).orElse(0);
                Optional<Piece> donor = family.stream()
                        .filter(piece -> crowd.applyAsInt(piece) > pods.on(node) + 1 && piece.checks.admits(node))
                        .max(Comparator.comparingInt(crowd));
                donor.ifPresent(piece -> board.move(piece, node));
                moved = donor.isPresent();
            }
        }

        /** Finds a node for every piece of the unit, in its best shape if it has one. */
        private void settle(Unit each, int maxMoves) {
            settleWithin(each, Math.min(maxMoves, board.budgetFor(each)));
        }

        /** For when pods are lifted that will mostly go back: meanwhile the board counts them as moves. */
        private void settleWithin(Unit each, int budget) {
            if (each.balanced) {
                reshaper.reshape(each, budget);
            }
            Set<Checks> refused = new HashSet<>();
            for (Piece piece : each.pieces) {
                if (piece.node() == null && !refused.contains(piece.checks)) {
                    NodeSlot first = piece.isPending() ? piece.preferred : piece.home;
                    board.move(
                            piece,
                            first != null && piece.checks.admits(first)
                                    ? first
                                    : piece.checks.best(board.nodes(), node -> true));
                    if (piece.node() == null) {
                        refused.add(piece.checks);
                    }
                }
            }
        }

        /** Another unit's piece that has taken room or budget, or else one that is merely in the way. */
        private Optional<Piece> rival(boolean arrived) {
            List<Piece> movers = arrived ? board.awayFromHome() : List.of();
            for (int tries = 0; tries < SEARCH_FOR_RIVALS; tries++) {
                List<Piece> there = movers.isEmpty() ? piecesOn(nodeWantedBy(unit)) : movers;
                if (!there.isEmpty()) {
                    Piece piece = pick(there);
                    if (piece.unit != unit) {
                        return Optional.of(piece);
                    }
                }
            }
            return Optional.empty();
        }

        /** As often one of its own nodes, where a lone pod wants company, as any other. */
        private NodeSlot nodeWantedBy(Unit wanting) {
            NodeSlot own = random.nextBoolean() ? pick(wanting.pods).node() : null;
            return own != null ? own : pick(board.nodes());
        }

        private List<Piece> piecesOn(NodeSlot node) {
            return node.residents().stream()
                    .flatMap(resident -> Stream.ofNullable(pieceOf.get(resident)))
                    .sorted(Comparator.comparingInt(Piece::id))
                    .toList();
        }

        private List<Piece> familyPieces() {
            return unit.family.stream()
                    .flatMap(member -> member.pieces.stream())
                    .toList();
        }

        private Tally familyTally() {
            return Tally.of(
                    unit.family.stream().flatMap(member -> member.pods.stream()).toList());
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
