package dev.evenkeel.internal.admission;

import dev.evenkeel.api.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Optional;

/** Whether something has worked for the last few pods of one namespace. */
final class RecentPods {
    /** Only a new pod can show that a fault is over, and in a still cluster only a move makes one. */
    private static final Duration FAULT_REMEMBERED = Duration.ofMinutes(5);

    private final int remembered;
    private final int failuresThatCount;
    private final Deque<Boolean> worked = new ArrayDeque<>();
    private String lastFailed = "";
    private Instant failedAt = Instant.MIN;

    RecentPods(int remembered, int failuresThatCount) {
        this.remembered = remembered;
        this.failuresThatCount = failuresThatCount;
    }

    void add(Pod pod, boolean success, Instant now) {
        if (isFailing() && !isFresh(now)) {
            worked.clear();
        }
        worked.addLast(success);
        if (worked.size() > remembered) {
            worked.removeFirst();
        }
        if (!success) {
            lastFailed = pod.name();
            failedAt = now;
        }
    }

    /** The last pod that it failed for, while it counts as not working. */
    Optional<String> fault(Instant now) {
        return isFailing() && isFresh(now) ? Optional.of(lastFailed) : Optional.empty();
    }

    boolean showItWorking() {
        return worked.contains(true) && !isFailing();
    }

    private boolean isFailing() {
        return Collections.frequency(worked, false) >= failuresThatCount;
    }

    private boolean isFresh(Instant now) {
        return now.isBefore(failedAt.plus(FAULT_REMEMBERED));
    }
}
