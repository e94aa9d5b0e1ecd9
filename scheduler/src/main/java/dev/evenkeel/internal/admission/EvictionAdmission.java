package dev.evenkeel.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.decode.ResourceKind;
import dev.evenkeel.internal.json.JsonField;
import dev.evenkeel.internal.kube.Request;
import dev.evenkeel.internal.live.Component;
import dev.evenkeel.internal.live.LiveCluster;
import dev.evenkeel.internal.move.ActiveMoves;
import dev.evenkeel.internal.move.EvictionHold;
import dev.evenkeel.internal.move.MoveRecord;
import dev.evenkeel.internal.state.Resident;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts off a drainer's evictions while the pods are being moved, and keeps the record of that on them. */
final class EvictionAdmission implements Component {
    /** An eviction that someone else has asked for in earnest. */
    record Eviction(String namespace, String pod) {
        static Optional<Eviction> of(JsonField request) {
            JsonField object = request.get("object");
            // kubectl drain says here that it is a dry run, and the API server does not pass that on.
            boolean passes = !object.get("deleteOptions").get("dryRun").items().isEmpty()
                    || object.get("metadata")
                            .get("annotations")
                            .get(MoveRecord.ANNOTATION)
                            .present();
            return passes
                    ? Optional.empty()
                    : Optional.of(new Eviction(
                            request.get("namespace").required().text(),
                            request.get("name").required().text()));
        }
    }

    private static final Logger log = LoggerFactory.getLogger(EvictionAdmission.class);
    private static final Duration TIDYING = Duration.ofSeconds(1);

    private final LiveCluster cluster;
    private final SteeringHealth health;
    private final EvictionHold hold;
    private final Counter putOff;
    /** By UID, the holds that this replica has begun and the watch has yet to show. */
    private final Map<String, Instant> begun = new HashMap<>();
    /** By UID, the pods that carry the annotation. */
    private final Map<String, Meta> recorded = new HashMap<>();

    EvictionAdmission(LiveCluster cluster, SteeringHealth health, ActiveMoves activeMoves) {
        this.cluster = cluster;
        this.health = health;
        this.hold = new EvictionHold(cluster.engine(), activeMoves);
        this.putOff = Counter.builder("evenkeel.held.evictions")
                .description("Evictions that were answered with 429 while their pod was being moved")
                .register(cluster.meters());
        cluster.thread().every(TIDYING, this::eraseEndedHolds);
    }

    /** A drainer evicts right after it has cordoned, and the watch may not show the cordon yet. */
    boolean mayBeUnseenDrain(Eviction eviction) {
        return candidate(eviction).filter(pod -> !isOnDrainedNode(pod)).isPresent();
    }

    /** Why the eviction has to wait, if it has. */
    Optional<String> admit(Eviction eviction) {
        Resident pod =
                candidate(eviction).filter(EvictionAdmission::isOnDrainedNode).orElse(null);
        if (pod == null || !hold.isWorthwhile(pod.pod(), requireNonNull(pod.node()))) {
            return Optional.empty();
        }
        Instant now = cluster.clock().instant();
        Instant since = EvictionHold.since(pod.pod())
                .orElseGet(() -> begun.computeIfAbsent(
                        pod.pod().meta().uid(), unused -> begin(pod.pod().meta(), now)));
        if (!hold.lasts(pod.pod(), since, now)) {
            return Optional.empty();
        }
        putOff.increment();
        return Optional.of("Evenkeel is starting a replacement for this pod first, for at most %d s from %s"
                .formatted(
                        cluster.engine().workloads().of(pod).rebalance().holdSeconds(),
                        since.truncatedTo(ChronoUnit.SECONDS)));
    }

    @Override
    public void changed(@Nullable ClusterObject before, @Nullable ClusterObject after) {
        if (after instanceof Pod pod && pod.annotations().containsKey(EvictionHold.ANNOTATION)) {
            begun.remove(pod.meta().uid());
            recorded.put(pod.meta().uid(), pod.meta());
        } else if (before instanceof Pod pod) {
            recorded.remove(pod.meta().uid());
        }
        if (after == null && before instanceof Pod gone) {
            begun.remove(gone.meta().uid());
        }
    }

    private Optional<Resident> candidate(Eviction eviction) {
        boolean canMove = cluster.leaderInSight()
                && health.isOptedIn(eviction.namespace)
                && health.fault(eviction.namespace).isEmpty();
        return cluster.state()
                .pod(eviction.namespace, eviction.pod)
                .filter(pod -> canMove && cluster.settings().places(pod.pod()) && hold.isAskedFor(pod.pod()));
    }

    /** Written whether or not we lead. A hold that the leader cannot hear of is of no use, and ends. */
    private Instant begin(Meta pod, Instant now) {
        cluster.sendAsAnyReplica(
                annotate(pod, now.truncatedTo(ChronoUnit.MILLIS).toString()), reply -> {
                    if (!reply.ok()) {
                        log.warn("Not holding the eviction of {}: {}", pod.key(), reply.message());
                        begun.replace(pod.uid(), Instant.EPOCH);
                    }
                });
        return now;
    }

    /** A drain that was called off must not use up the hold of the next. */
    private void eraseEndedHolds() {
        for (Meta pod : recorded.values()) {
            if (cluster.leading()
                    && cluster.find(pod)
                            .filter(found -> !isOnDrainedNode(found))
                            .isPresent()) {
                cluster.writer().send(annotate(pod, null), reply -> {});
            }
        }
    }

    private static boolean isOnDrainedNode(Resident pod) {
        return pod.node() != null && EvictionHold.isDrained(pod.node());
    }

    private static Request annotate(Meta pod, @Nullable String since) {
        Object metadata =
                Map.of("uid", pod.uid(), "annotations", Collections.singletonMap(EvictionHold.ANNOTATION, since));
        return Request.mergePatch(ResourceKind.POD.path(pod), Map.of("metadata", metadata));
    }
}
