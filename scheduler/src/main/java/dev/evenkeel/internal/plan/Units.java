package dev.evenkeel.internal.plan;

import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.model.Service;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.Workload;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sorts a cluster's pods into units and pieces. Pods that cannot move stay background load. */
final class Units {
    final List<Unit> units = new ArrayList<>();
    final List<Piece> pieces = new ArrayList<>();

    private final Engine engine;
    private final Mobility mobility;
    private final PlanOptions options;

    Units(Engine engine, Mobility mobility, List<Workload> workloads, PlanOptions options) {
        this.engine = engine;
        this.mobility = mobility;
        this.options = options;
        for (Workload workload : workloads) {
            add(
                    workload,
                    workload.pods(),
                    !workload.ref().is(WorkloadRef.DAEMON_SET)
                            && engine.traffic().balanced(workload));
            add(workload, workload.outgoing(), false);
        }
        joinFamilies();
    }

    private void add(Workload workload, List<Resident> pods, boolean balanced) {
        boolean hasPending = pods.stream().anyMatch(pod -> pod.node() == null);
        if (!balanced && !(hasPending && options.placesPending())) {
            return;
        }
        Unit unit = new Unit(units.size(), workload, pods, engine.checks(workload.sample()), balanced);
        units.add(unit);
        Set<Resident> movable = balanced && options.movable().test(workload) && (options.placesPending() || !hasPending)
                ? movablePods(unit)
                : Set.of();
        Pod sample = workload.sample();
        for (Resident resident : pods) {
            if (resident.node() == null ? options.placesPending() : movable.contains(resident)) {
                boolean sameSpec = resident.pod().spec().equals(sample.spec());
                // A replacement comes from the template, so annotations that a running pod has gathered do not count.
                boolean likeSample = sameSpec
                        && resident.node() != null
                        && resident.pod().labels().equals(sample.labels());
                Piece piece = new Piece(
                        pieces.size(),
                        resident,
                        unit,
                        likeSample ? unit.checks : engine.checks(resident),
                        balanced && sameSpec);
                pieces.add(piece);
                unit.pieces.add(piece);
            }
        }
    }

    private Set<Resident> movablePods(Unit unit) {
        unit.obstacle = mobility.of(unit.workload)
                .or(() -> shortDrain(unit.workload, false))
                .orElse(null);
        if (unit.obstacle != null) {
            return Set.of();
        }
        unit.mustEvictFirst = Mobility.mustEvictFirst(unit.workload);
        unit.mayEvictFirst = mobility.mayEvictFirst(unit.workload);

        Set<Resident> movable = new HashSet<>();
        Set<NodeSlot> anchored = new HashSet<>();
        for (Resident resident : unit.pods) {
            NodeSlot node = resident.node();
            Optional<Obstacle> obstacle = mobility.of(resident.pod());
            if (obstacle.isPresent()) {
                unit.obstacle = obstacle.get();
                anchored.add(node);
            } else if (node != null && node.present()) {
                movable.add(resident);
            }
        }
        // Without the time to drain, a node may give up pods but never its last.
        shortDrain(unit.workload, true).ifPresent(obstacle -> {
            unit.obstacle = obstacle;
            unit.pods.stream().filter(resident -> anchored.add(resident.node())).forEach(movable::remove);
        });
        return movable;
    }

    private Optional<Obstacle> shortDrain(Workload workload, boolean lastOnItsNode) {
        return options.unsafeMoves()
                ? Optional.empty()
                : workload.services().stream()
                        .flatMap(service -> mobility.drain(workload.sample(), service, lastOnItsNode).stream())
                        .findFirst();
    }

    private void joinFamilies() {
        Map<String, Unit> firstBehind = new HashMap<>();
        for (Unit unit : units) {
            for (Service service : unit.workload.services()) {
                List<Unit> family = firstBehind.computeIfAbsent(service.meta().key(), unused -> unit).family;
                List<Unit> joining = unit.family;
                if (family.getFirst() != joining.getFirst()) {
                    family.addAll(joining);
                    joining.forEach(member -> member.family = family);
                }
            }
        }
    }
}
