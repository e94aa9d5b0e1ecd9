package dev.evenkeel.internal.rebalance;

import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.kube.Reply;
import dev.evenkeel.internal.kube.Request;
import dev.evenkeel.internal.live.LiveCluster;
import dev.evenkeel.internal.move.ActiveMoves;
import dev.evenkeel.internal.move.ActiveMoves.Leaver;
import dev.evenkeel.internal.move.MoveDecider;
import dev.evenkeel.internal.move.MoveGroup;
import dev.evenkeel.internal.rebalance.Preflight.Departure;
import dev.evenkeel.internal.scaledown.DeletionCosts;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.DeletionRank;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes one batch to its end: all its old pods evicted, or all restored. What it remembers only saves writes and waits;
 * a new leader starts a run from the records alone.
 */
final class BatchRun {
    private static final Duration RETRY = Duration.ofSeconds(2);
    /** How long a disruption budget may refuse before the move is undone instead. */
    private static final Duration EVICTION_PATIENCE = Duration.ofMinutes(2);

    private final LiveCluster cluster;
    private final MoveEvents events;
    private final InstantSource clock;
    /** The pods that have been neither evicted nor restored, by UID. */
    private final Map<String, Leaver> open = new HashMap<>();

    private final Set<String> closed = new HashSet<>();
    private int inFlight;
    private Instant notBefore = Instant.MIN;
    private @Nullable Instant arrivedAt;
    private List<@Nullable Instant> arrivals = List.of();
    private @Nullable Instant firstRefusal;
    private boolean evictedAny;
    private MoveDecider.@Nullable Undo undo;

    BatchRun(LiveCluster cluster, MoveEvents events, InstantSource clock) {
        this.cluster = cluster;
        this.events = events;
        this.clock = clock;
    }

    void begin(ActiveMoves activeMoves, List<Departure> departures) {
        for (Departure departure : departures) {
            Pod pod = departure.pod();
            activeMoves.expect(pod, departure.record());
            send(PodWrites.begin(pod.meta(), departure.record(), departure.workload()), reply -> {
                if (reply.ok()) {
                    events.began(pod, departure.record());
                } else if (!reply.uncertain()) {
                    activeMoves.stopExpecting(pod);
                    // A conflict only means that the pod changed a moment ago.
                    boolean setback = reply.status() != Reply.CONFLICT && reply.sent();
                    giveUp(
                            pod,
                            new MoveDecider.Undo(
                                    "pod " + pod.name() + " cannot be patched: " + reply.message(), setback));
                    retryLater();
                }
            });
        }
    }

    boolean hasWritesInFlight() {
        return inFlight > 0;
    }

    void advance(List<MoveGroup> groups) {
        Instant now = clock.instant();
        boolean watchIsBehind =
                groups.stream().flatMap(group -> group.leavers().stream()).anyMatch(leaver -> !leaver.recorded());
        if (inFlight > 0 || watchIsBehind || now.isBefore(notBefore)) {
            return;
        }
        List<MoveGroup> active =
                groups.stream().filter(group -> !pending(group).isEmpty()).toList();
        active.forEach(group -> pending(group).forEach(leaver -> open.put(leaver.record.podUid(), leaver)));
        if (undo == null) {
            review(active, now);
        }
        if (undo != null && inFlight == 0) {
            String reason = undo.reason();
            active.forEach(group -> restore(group, reason));
        }
    }

    /** Reports the pods that went without being evicted or restored by us. */
    void end() {
        open.values().forEach(leaver -> events.abandoned(leaver.pod(), leaver.record));
    }

    private void review(List<MoveGroup> groups, Instant now) {
        List<MoveGroup> going = new ArrayList<>();
        Duration warmUp = Duration.ZERO;
        boolean waiting = false;
        for (MoveGroup group : groups) {
            // Stopping halfway would leave the lone pods that batches exist to avoid.
            MoveDecider.Step step = evictedAny
                    ? new MoveDecider.Finish(Duration.ZERO)
                    : new MoveDecider(cluster.engine(), group, now).next();
            if (step instanceof MoveDecider.Undo reason) {
                giveUp(group.sample(), reason);
            } else if (step instanceof MoveDecider.Discard) {
                pending(group).forEach(this::discard);
            } else if (step instanceof MoveDecider.Finish finish) {
                going.add(group);
                warmUp = Collections.max(List.of(warmUp, finish.warmUp()));
            } else {
                waiting = true;
            }
        }
        if (waiting || undo != null) {
            arrivedAt = null;
        } else if (!now.isBefore(arrivedAt(going, now).plus(warmUp))) {
            going.forEach(group -> pending(group).forEach(this::evict));
        }
    }

    /** By our own clock, since a kubelet's may differ; and anew if a replacement has been unready between two looks. */
    private Instant arrivedAt(List<MoveGroup> groups, Instant now) {
        List<@Nullable Instant> readyTimes = new ArrayList<>();
        groups.forEach(group -> group.replacements()
                .forEach(pod -> readyTimes.add(pod.pod().status().readySince())));
        if (arrivedAt == null || !readyTimes.equals(arrivals)) {
            arrivedAt = now;
            arrivals = readyTimes;
        }
        return arrivedAt;
    }

    private void evict(Leaver leaver) {
        send(PodWrites.evict(leaver.pod().meta()), reply -> {
            if (reply.ok()) {
                evictedAny = true;
                close(leaver);
                events.completed(leaver.pod(), leaver.record);
                return;
            }
            retryLater();
            Instant now = clock.instant();
            firstRefusal = firstRefusal == null ? now : firstRefusal;
            boolean hopeless = reply.status() == Reply.FORBIDDEN && !evictedAny;
            if (hopeless || now.isAfter(firstRefusal.plus(EVICTION_PATIENCE))) {
                giveUp(
                        leaver.pod(),
                        new MoveDecider.Undo(
                                "pod " + leaver.pod().name() + " cannot be evicted: " + reply.message(), true));
            }
        });
    }

    private void discard(Leaver leaver) {
        send(PodWrites.evict(leaver.pod().meta()), reply -> {
            if (reply.ok()) {
                close(leaver);
                events.abandoned(leaver.pod(), leaver.record);
            } else {
                // Back with its owner the pod is deleted as the others were, which no budget prevents.
                giveUp(leaver.pod(), new MoveDecider.Undo("its ReplicaSet wants no pods any more", false));
            }
        });
    }

    /** The costs go first. Without them the ReplicaSet may delete a healthy bystander when its old pods return. */
    private void restore(MoveGroup group, String reason) {
        List<Resident> unmarked = group.surplus().stream()
                .filter(pod -> DeletionRank.cost(pod.pod()).orElse(0) != DeletionCosts.LOWEST)
                .toList();
        for (Resident replacement : unmarked) {
            send(PodWrites.sacrifice(replacement.pod().meta()), this::retryUnlessOk);
        }
        for (Leaver leaver : unmarked.isEmpty() ? pending(group) : List.<Leaver>of()) {
            send(PodWrites.restore(leaver.pod().meta(), leaver.record), reply -> {
                retryUnlessOk(reply);
                if (reply.ok()) {
                    close(leaver);
                    events.undone(leaver.pod(), leaver.record, reason);
                }
            });
        }
    }

    private List<Leaver> pending(MoveGroup group) {
        return group.remaining().stream()
                .filter(leaver -> !closed.contains(leaver.record.podUid()))
                .toList();
    }

    private void giveUp(Pod pod, MoveDecider.Undo reason) {
        if (undo == null) {
            undo = reason;
            if (reason.setback()) {
                events.setback(pod, reason.reason());
            }
        }
    }

    private void close(Leaver leaver) {
        open.remove(leaver.record.podUid());
        closed.add(leaver.record.podUid());
    }

    private void retryUnlessOk(Reply reply) {
        if (!reply.ok()) {
            events.refused(reply);
            retryLater();
        }
    }

    private void retryLater() {
        notBefore = clock.instant().plus(RETRY);
    }

    private void send(Request request, Consumer<Reply> then) {
        inFlight++;
        cluster.writer().send(request, reply -> {
            inFlight--;
            then.accept(reply);
        });
    }
}
