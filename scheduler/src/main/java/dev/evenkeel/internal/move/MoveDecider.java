package dev.evenkeel.internal.move;

import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodStatus;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.model.Controller;
import dev.evenkeel.internal.model.ControllerProfile;
import dev.evenkeel.internal.move.ActiveMoves.Leaver;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.traffic.TrafficModel;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides, from the cluster as it is, whether a group of moves goes on. It remembers nothing, so any leader can ask. */
public final class MoveDecider {
    /** What to do next. */
    public sealed interface Step {}

    /** The replacements are on their way. */
    public record Wait() implements Step {}

    /** Evict the old pods once this has been the answer for {@code warmUp}. */
    public record Finish(Duration warmUp) implements Step {}

    /** Evict the old pods now: their owner wants no pods any more. */
    public record Discard() implements Step {}

    /** A {@code setback} is a failure of the move itself, and would likely happen again. */
    public record Undo(String reason, boolean setback) implements Step {}

    /** A controller creates a pod at once or is being refused, and room that is missing now was promised. */
    private static final Duration PLACEMENT_LIMIT = Duration.ofSeconds(30);

    private static final Duration LONGEST_DEADLINE = Duration.ofHours(1);

    private final Engine engine;
    private final ClusterState state;
    private final MoveGroup group;
    private final MoveRecord record;
    private final Pod pod;
    private final Duration elapsed;

    public MoveDecider(Engine engine, MoveGroup group, Instant now) {
        this.engine = engine;
        this.state = engine.state();
        this.group = group;
        this.record = group.record();
        this.pod = group.sample();
        this.elapsed = Duration.between(record.started(), now);
    }

    public Step next() {
        Controller owner = state.controller(
                        pod.namespace(), record.owner().kind(), record.owner().name())
                .filter(found -> found.meta().uid().equals(record.owner().uid()))
                .filter(found -> !found.meta().deleting() && found.replicas() > 0)
                .orElse(null);
        if (owner == null) {
            return record.evictsFirst() ? new Undo("its owner is gone", false) : new Discard();
        }
        Optional<Undo> objection = objection();
        if (objection.isPresent()) {
            return objection.get();
        }
        WorkloadRef ref = engine.workloads().refOf(pod);
        Optional<Controller> workload = state.controller(ref.namespace(), ref.kind(), ref.name());
        Optional<Undo> interruption = interruption(workload).map(reason -> new Undo(reason, false));
        if (record.evictsFirst()) {
            return interruption.isPresent() ? interruption.get() : evictFirst(owner);
        }
        // After an interruption, pods that are missing are the rollout's or the scaling's doing.
        if (group.hasArrived() && (interruption.isPresent() || isComplete(owner))) {
            return new Finish(Duration.ofSeconds((long) owner.minReadySeconds() + riseSeconds()));
        }
        return interruption.isPresent() ? interruption.get() : progress(deadline(workload.orElse(owner)));
    }

    /** What speaks against evicting, however far the move has come. */
    private Optional<Undo> objection() {
        Mobility mobility = new Mobility(engine);
        for (Leaver leaver : group.remaining()) {
            Pod old = leaver.pod();
            if (!record.evictsFirst() && ControllerProfile.revisionOf(old.meta()) != null) {
                return Optional.of(new Undo("someone has given pod " + old.name() + " its label back", true));
            }
            Optional<Undo> undo = Destinations.objection(engine, old, leaver.record.to())
                    .map(reason -> new Undo(reason, true))
                    .or(() -> mobility.of(old)
                            .or(() -> group.hasArrived() || record.evictsFirst()
                                    ? shortDrain(mobility, old)
                                    : Optional.empty())
                            .map(obstacle -> new Undo(obstacle.reason(), false)));
            if (undo.isPresent()) {
                return undo;
            }
        }
        return Optional.empty();
    }

    /** A pod may have become its node's last since the move was planned. */
    private Optional<Obstacle> shortDrain(Mobility mobility, Pod old) {
        List<Pod> staying = Stream.ofNullable(old.nodeName())
                .flatMap(name -> state.node(name).stream())
                .flatMap(node -> node.pods().stream())
                .filter(other -> other.status().ready() && !other.annotations().containsKey(MoveRecord.ANNOTATION))
                .toList();
        return engine.workloads().servicesOf(old).stream()
                .flatMap(
                        service -> mobility
                                .drain(old, service, staying.stream().noneMatch(TrafficModel.podsOf(service)::matches))
                                .stream())
                .findFirst();
    }

    private Optional<String> interruption(Optional<Controller> workload) {
        if (workload.isEmpty() || workload.get().meta().deleting()) {
            return Optional.of("its workload is being deleted");
        }
        if (!MoveRecord.revisionOf(workload.get()).equals(record.revision())) {
            return Optional.of("a rollout has begun");
        }
        if (workload.get().replicas() != record.replicas()) {
            return Optional.of("replicas changed from " + record.replicas() + " to "
                    + workload.get().replicas());
        }
        boolean applies = engine.workloads()
                .policyOf(record.attach(pod))
                .filter(policy -> policy.rebalance().mode() == PlacementPolicy.Mode.APPLY)
                .isPresent();
        return applies
                ? Pause.of(state, pod.namespace())
                : Optional.of("no policy says rebalance.mode: Apply any more");
    }

    private Step evictFirst(Controller owner) {
        return isComplete(owner) ? new Finish(Duration.ZERO) : new Undo("another of its pods is not Ready", false);
    }

    private boolean isComplete(Controller owner) {
        return state.podsOf(owner.namespace(), owner.kind().apiName(), owner.name()).stream()
                        .filter(member -> MoveGroup.isReady(member)
                                && !member.pod().meta().deleting())
                        .count()
                >= owner.replicas();
    }

    private Step progress(Duration deadline) {
        List<Resident> replacements = group.replacements();
        List<String> vacancies = group.vacancies();
        long bound = replacements.stream()
                .filter(replacement -> replacement.pod().nodeName() != null)
                .count();
        if (!vacancies.isEmpty() && bound >= record.size()) {
            return new Undo("a replacement was not placed on " + vacancies.getFirst(), true);
        }
        if (elapsed.compareTo(PLACEMENT_LIMIT) > 0 || elapsed.compareTo(deadline) > 0) {
            if (replacements.size() < record.size()) {
                return new Undo(
                        "%s %s has created %d of %d replacements; its Events tell if a quota or a webhook refuses them"
                                .formatted(
                                        record.owner().kind(),
                                        record.owner().name(),
                                        replacements.size(),
                                        record.size()),
                        true);
            }
            for (Resident replacement : replacements) {
                PodStatus.Unscheduled unscheduled = replacement.pod().status().unscheduled();
                // A scheduling gate may take its time, as a slow start may.
                if (unscheduled != null && unscheduled.reason().equals("Unschedulable") && replacement.node() == null) {
                    return new Undo("a replacement cannot be scheduled: " + unscheduled.message(), true);
                }
            }
        }
        if (elapsed.compareTo(deadline) > 0) {
            String who = group.hasArrived() ? "another of its pods" : "a replacement";
            return new Undo(who + " was not Ready within " + deadline.toSeconds() + " s", true);
        }
        return new Wait();
    }

    private int riseSeconds() {
        return engine.workloads().servicesOf(pod).stream()
                .mapToInt(service -> engine.traffic().of(service).riseSeconds())
                .max()
                .orElse(0);
    }

    private static Duration deadline(Controller workload) {
        return Duration.ofSeconds(
                Math.min(workload.strategy().progressDeadlineSeconds(), LONGEST_DEADLINE.toSeconds()));
    }
}
