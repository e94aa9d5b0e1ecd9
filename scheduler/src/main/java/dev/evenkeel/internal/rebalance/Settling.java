package dev.evenkeel.internal.rebalance;

import dev.evenkeel.internal.plan.Plan;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The time that {@code settleSeconds} counts: since the workload's plan last became another. */
final class Settling {
    /** Which pod goes to which of several like nodes is chance, so it is left out. */
    private record Gist(int replicas, long revision, int moves) {}

    private @Nullable Gist gist;
    private Set<String> destinations = Set.of();
    private @Nullable Instant since;
    private boolean underWay;

    /** {@code usable} says whether a node of the last plan could still be a destination. */
    void planned(WorkloadFingerprint workload, List<Plan.Move> moves, Predicate<String> usable, Instant at) {
        Gist next = new Gist(workload.replicas(), workload.revision(), moves.size());
        // What a batch has left of a plan is still that plan.
        boolean same = gist != null
                && (next.equals(gist) || (underWay && new Gist(next.replicas, next.revision, gist.moves).equals(gist)))
                && destinations.stream().allMatch(usable);
        since = same ? since : at;
        gist = next;
        destinations = moves.stream().map(Plan.Move::to).collect(Collectors.toSet());
        underWay = false;
    }

    void batchStarted() {
        underWay = true;
    }

    /** There is nothing to plan. */
    void clear() {
        gist = null;
        since = null;
    }

    boolean hasLasted(int seconds, Instant now) {
        return !now.isBefore(Objects.requireNonNullElse(since, now).plusSeconds(seconds));
    }
}
