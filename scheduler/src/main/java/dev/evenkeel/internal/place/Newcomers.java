package dev.evenkeel.internal.place;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.model.Controller;
import dev.evenkeel.internal.workload.WorkloadRef;
import dev.evenkeel.internal.workload.Workloads;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says how long a new workload's pods should wait. Their best nodes depend on their owner and their Service, which are
 * created at about the same moment and come through other watches. Nothing is waited for twice.
 */
public final class Newcomers {
    private static final Duration FOR_WHAT_EXISTS = Duration.ofSeconds(1);

    private final Engine engine;
    private final Duration forAService;
    private final LongSupplier nanoTime;
    private final Cache<Object, Long> firstSeen =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    /** {@code forAService} is counted from the workload, so the waits of workloads that come together overlap. */
    public Newcomers(Engine engine, Duration forAService, LongSupplier nanoTime) {
        this.engine = engine;
        this.forAService = forAService;
        this.nanoTime = nanoTime;
    }

    public void changed(@Nullable ClusterObject before, @Nullable ClusterObject after) {
        if (before == null && after instanceof Controller controller) {
            firstSeen.put(
                    new WorkloadRef(controller.namespace(), controller.kind().apiName(), controller.name()),
                    nanoTime.getAsLong());
        }
    }

    /** The nanoseconds that the pod should still wait; not positive if nothing is missing. */
    public long waitFor(Pod pod) {
        Workloads workloads = engine.workloads();
        Meta.Owner owner = pod.meta().controller();
        if (owner != null && !workloads.ownerKnown(pod)) {
            return waitForWatch(owner);
        }
        if (pod.labels().isEmpty() || !workloads.servicesOf(pod).isEmpty()) {
            return 0;
        }
        long wait = left(owner == null ? List.of(pod.namespace(), pod.labels()) : workloads.refOf(pod), forAService);
        return wait > 0 && owner != null && isRunning(pod.namespace(), owner) ? 0 : wait;
    }

    /** The same, for anything that is known to exist and that no watch has shown. */
    public long waitForWatch(Object missing) {
        return left(missing, FOR_WHAT_EXISTS);
    }

    private long left(Object awaited, Duration patience) {
        long now = nanoTime.getAsLong();
        return firstSeen.get(awaited, unused -> now) + patience.toNanos() - now;
    }

    private boolean isRunning(String namespace, Meta.Owner owner) {
        return engine.state().podsOf(namespace, owner.kind(), owner.name()).stream()
                .anyMatch(sibling -> sibling.node() != null);
    }
}
