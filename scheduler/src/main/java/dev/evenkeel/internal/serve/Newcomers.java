package dev.evenkeel.internal.serve;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.workload.Workloads;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Says how long a new workload's pods should wait. Their best nodes depend on their owner and their Service, which are
 * created at about the same moment and come through other watches.
 */
final class Newcomers {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;

    /** By workload, so that one which has no Service waits once and not for each pod. */
    private final Cache<Object, Long> deadlines =
            Caffeine.newBuilder().maximumSize(2_000).executor(Runnable::run).build();

    Newcomers(Engine engine) {
        this.engine = engine;
    }

    /** The time from which the pod may be placed, which is {@code seenAt} if nothing is missing. */
    long readyAt(Pod pod, long seenAt) {
        Workloads workloads = engine.workloads();
        if (!workloads.ownerKnown(pod)) {
            return seenAt + PATIENCE;
        }
        if (pod.labels().isEmpty() || !workloads.servicesOf(pod).isEmpty()) {
            return seenAt;
        }
        Meta.Owner owner = pod.meta().controller();
        return deadlines.get(
                owner == null ? List.of(pod.namespace(), pod.labels()) : owner,
                unused -> owner != null && isRunning(pod.namespace(), owner) ? seenAt : seenAt + PATIENCE);
    }

    private boolean isRunning(String namespace, Meta.Owner owner) {
        return engine.state().podsOf(namespace, owner.kind(), owner.name()).stream()
                .anyMatch(sibling -> sibling.node() != null);
    }
}
