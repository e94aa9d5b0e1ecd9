package dev.evenkeel.internal.rebalance;

import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.plan.Plan;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the leader remembers about one balanced workload. It is dropped with the workload's last pod. */
final class Watched {
    /**
     * What the planner last said.
     *
     * @param cleared whether the workload was free to move at the time
     */
    record Outlook(
            Standing standing, Instant at, boolean cleared, List<Plan.Move> moves, Optional<Plan.Blocked> blocked) {}

    /**
     * Pods must hold still this long before a plan. It also makes every replacement younger than any of them by the API
     * server's clock, which counts whole seconds.
     */
    private static final Duration STILL = Duration.ofMillis(1100);

    final WorkloadRef ref;
    final Backoff backoff = new Backoff();
    final CostKeeper.Memory costs = new CostKeeper.Memory();
    Pod sample;
    Standing standing;
    Instant changedAt;
    Instant rescaledAt;
    /** The epoch that {@link Standing#nodes} was taken in. */
    long epoch;
    /** Whether no move could improve it, as far as that shows without a search. */
    boolean flawless;

    Instant judgedAt = Instant.EPOCH;

    @Nullable
    Outlook outlook;
    /** The moves that were pending when its latest batch began. */
    int movesInHand;
    /** The last proposal or obstacle that an Event has told of. */
    String announced = "";

    Watched(WorkloadRef ref, Pod sample, Standing standing, Instant now) {
        this.ref = ref;
        this.sample = sample;
        this.standing = standing;
        this.changedAt = now;
        this.rescaledAt = now;
    }

    static int podsOn(List<Resident> members, String node) {
        return (int) members.stream()
                .filter(pod -> MoveGroup.nodeName(pod).equals(node))
                .count();
    }

    void update(Pod sample, Standing next, Instant now) {
        this.sample = sample;
        if (next.equals(standing)) {
            return;
        }
        boolean newRevision = !next.revision().equals(standing.revision());
        if (newRevision || next.replicas() != standing.replicas()) {
            backoff.forgetLandings();
        }
        if (newRevision || !next.policy().equals(standing.policy())) {
            backoff.reset();
        }
        rescaledAt = next.hasScaleOf(standing) ? rescaledAt : now;
        changedAt = now;
        judgedAt = Instant.EPOCH;
        standing = next;
    }

    boolean isStill(Instant now) {
        return standing.steady() && !now.isBefore(changedAt.plus(STILL));
    }

    boolean hasSettled(Instant now) {
        return isStill(now)
                && !now.isBefore(rescaledAt.plusSeconds(standing.rebalance().settleSeconds()));
    }

    /** An obstacle settles the matter without a search, unless a policy's status has to say what it costs. */
    boolean needsPlanner() {
        return standing.steady()
                && !flawless
                && standing.rebalance().mode() != PlacementPolicy.Mode.DISABLED
                && (standing.obstacle().isEmpty() || standing.policy().isPresent());
    }

    /** Whatever becomes of a batch, the workload is planned anew after it. */
    void spendOutlook() {
        movesInHand = outlook == null ? 0 : outlook.moves.size();
        outlook = null;
    }

    /** The outlook, unless the workload has changed since. */
    Optional<Outlook> currentOutlook() {
        return Optional.ofNullable(outlook).filter(known -> needsPlanner() && known.standing.equals(standing));
    }
}
