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
final class TrackedWorkload {
    /**
     * What the planner last said.
     *
     * @param cleared whether the workload was free to move at the time
     */
    record LastPlan(
            WorkloadFingerprint fingerprint,
            Instant at,
            boolean cleared,
            List<Plan.Move> moves,
            Optional<Plan.Blocked> blocked) {}

    /**
     * Pods must hold still this long before a plan. It also makes every replacement younger than any of them by the API
     * server's clock, which counts whole seconds.
     */
    private static final Duration STILL = Duration.ofMillis(1100);

    final WorkloadRef ref;
    final Backoff backoff = new Backoff();
    final CostKeeper.Memory costs = new CostKeeper.Memory();
    Pod sample;
    WorkloadFingerprint fingerprint;
    Instant changedAt;
    Instant rescaledAt;
    /** The epoch that {@link WorkloadFingerprint#nodes} was taken in. */
    long epoch;
    /** Whether no move could improve it, as far as that shows without a search. */
    boolean flawless;

    Instant judgedAt = Instant.EPOCH;

    @Nullable
    LastPlan lastPlan;
    /** The moves that were pending when its latest batch began. */
    int movesInHand;
    /** The last proposal or obstacle that an Event has told of. */
    String announced = "";

    TrackedWorkload(WorkloadRef ref, Pod sample, WorkloadFingerprint fingerprint, Instant now) {
        this.ref = ref;
        this.sample = sample;
        this.fingerprint = fingerprint;
        this.changedAt = now;
        this.rescaledAt = now;
    }

    static int podsOn(List<Resident> members, String node) {
        return (int) members.stream().filter(pod -> pod.nodeName().equals(node)).count();
    }

    void update(Pod sample, WorkloadFingerprint next, Instant now) {
        this.sample = sample;
        if (next.equals(fingerprint)) {
            return;
        }
        boolean newRevision = next.revision() != fingerprint.revision();
        if (newRevision || next.replicas() != fingerprint.replicas()) {
            backoff.forgetLandings();
        }
        if (newRevision || !next.policy().equals(fingerprint.policy())) {
            backoff.reset();
        }
        rescaledAt = next.hasScaleOf(fingerprint) ? rescaledAt : now;
        changedAt = now;
        judgedAt = Instant.EPOCH;
        fingerprint = next;
    }

    boolean isStill(Instant now) {
        return fingerprint.steady() && !now.isBefore(changedAt.plus(STILL));
    }

    boolean hasSettled(Instant now) {
        return isStill(now)
                && !now.isBefore(rescaledAt.plusSeconds(fingerprint.rebalance().settleSeconds()));
    }

    /** An obstacle settles the matter without a search, unless a policy's status has to say what it costs. */
    boolean needsPlanner() {
        return fingerprint.steady()
                && !flawless
                && fingerprint.rebalance().mode() != PlacementPolicy.Mode.DISABLED
                && (fingerprint.obstacle().isEmpty() || fingerprint.policy().isPresent());
    }

    /** Whatever becomes of a batch, the workload is planned anew after it. */
    void spendPlan() {
        movesInHand = lastPlan == null ? 0 : lastPlan.moves.size();
        lastPlan = null;
    }

    /** The last plan, unless the workload has changed since. */
    Optional<LastPlan> currentPlan() {
        return Optional.ofNullable(lastPlan).filter(known -> needsPlanner() && known.fingerprint.equals(fingerprint));
    }
}
