package dev.evenkeel.internal.extender;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.live.Component;
import dev.evenkeel.internal.model.Controller;
import dev.evenkeel.internal.workload.WorkloadRef;
import dev.evenkeel.internal.workload.Workloads;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says when an answer should wait for our watches to catch up with kube-scheduler's. It places one pod at a time, so
 * every wait holds up the pods behind, and nothing is waited for twice.
 */
final class Lag implements Component {
    private static final Duration FOR_WHAT_EXISTS = Duration.ofSeconds(1);
    /** Manifests often list a workload just before its Service. Counted from the workload, so these waits overlap. */
    private static final Duration FOR_A_SERVICE = Duration.ofMillis(500);

    private final Advisor advisor;
    private final AssumedPods reservations;
    private final LongSupplier nanoTime;
    private final Cache<WorkloadRef, Boolean> newWorkloads;
    private final Cache<Object, Long> firstMissed;

    Lag(Advisor advisor, AssumedPods reservations, LongSupplier nanoTime) {
        this.advisor = advisor;
        this.reservations = reservations;
        this.nanoTime = nanoTime;
        this.newWorkloads = expiring(FOR_A_SERVICE).build();
        this.firstMissed = expiring(Duration.ofMinutes(1)).build();
    }

    private Caffeine<Object, Object> expiring(Duration after) {
        return Caffeine.newBuilder()
                .maximumSize(10_000)
                .expireAfterWrite(after)
                .ticker(nanoTime::getAsLong)
                .executor(Runnable::run);
    }

    @Override
    public void changed(@Nullable ClusterObject before, @Nullable ClusterObject after) {
        if (before == null && after instanceof Controller controller) {
            newWorkloads.put(
                    new WorkloadRef(controller.namespace(), controller.kind().apiName(), controller.name()), true);
        }
    }

    boolean shouldWait(Pod pod, Offer offer) {
        if (pod.meta().resourceVersion().isEmpty()) {
            // No API server has stored this pod, so no watch has news of it.
            return false;
        }
        Workloads workloads = advisor.workloads();
        if (!workloads.ownerKnown(pod)
                && worthWaitingFor(requireNonNull(pod.meta().controller()))) {
            return true;
        }
        if (!advisor.balanced(pod)) {
            return workloads.servicesOf(pod).isEmpty() && newWorkloads.getIfPresent(workloads.refOf(pod)) != null;
        }
        // The record of a move comes through the same watch as its replacement, and before it.
        boolean behind = reservations.watched(pod.meta()).isEmpty() || advisor.lacksNodes(pod, offer);
        return behind && worthWaitingFor(List.of(pod.meta().key(), pod.meta().uid()));
    }

    private boolean worthWaitingFor(Object missing) {
        long now = nanoTime.getAsLong();
        return now - firstMissed.get(missing, unused -> now) < FOR_WHAT_EXISTS.toNanos();
    }
}
