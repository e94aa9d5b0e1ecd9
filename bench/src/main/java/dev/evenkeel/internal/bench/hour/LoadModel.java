package dev.evenkeel.internal.bench.hour;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * A balancer that gives each healthy node the same share, worked out without the product's code.
 *
 * @param rise the milliseconds for which a node must have had a serving pod before it gets a share
 * @param fall the milliseconds for which it must have had none before it loses it
 */
record LoadModel(long rise, long fall) {
    /** The load from time 0 to {@code end}. The first of {@code scalings} gives the replicas at the start. */
    LoadCurve load(List<PodLife> pods, List<Schedule.Scaling> scalings, long end) {
        List<Target> targets = pods.stream().collect(groupingBy(PodLife::node)).values().stream()
                .map(Target::new)
                .toList();
        NavigableSet<Long> changes = changes(pods, scalings, end);
        List<LoadCurve.Span> spans = new ArrayList<>();
        for (long at : changes.headSet(end)) {
            targets.forEach(target -> target.advanceTo(at));
            if (at >= 0) {
                double load = hottestShare(targets, at) * replicas(scalings, at);
                long from = !spans.isEmpty() && spans.getLast().load() == load
                        ? spans.removeLast().from()
                        : at;
                spans.add(new LoadCurve.Span(from, changes.tailSet(at, false).first(), load));
            }
        }
        return new LoadCurve(spans);
    }

    /** Every moment at which the load may change. */
    private NavigableSet<Long> changes(List<PodLife> pods, List<Schedule.Scaling> scalings, long end) {
        NavigableSet<Long> changes = new TreeSet<>(List.of(0L, end));
        scalings.forEach(scaling -> changes.add(scaling.at()));
        for (PodLife pod : pods) {
            for (long at : List.of(pod.ready(), pod.deleted(), pod.gone())) {
                if (at != PodLife.NEVER) {
                    changes.addAll(List.of(at, at + rise, at + fall));
                }
            }
        }
        return changes;
    }

    /** The share of a node whose pods are all gone is lost, and so heats no pod. */
    private static double hottestShare(List<Target> targets, long at) {
        List<Target> counted = targets.stream().filter(target -> target.counted).toList();
        long fewest = counted.stream()
                .mapToLong(target -> target.receivers(at))
                .filter(receivers -> receivers > 0)
                .min()
                .orElseThrow(() -> new IllegalStateException("No pod served at " + at + " ms"));
        return 1.0 / (counted.size() * fewest);
    }

    private static int replicas(List<Schedule.Scaling> scalings, long at) {
        return scalings.stream()
                .filter(scaling -> scaling.at() <= at)
                .toList()
                .getLast()
                .replicas();
    }

    /** One node, as its health check sees it. */
    private final class Target {
        private final List<PodLife> pods;
        private boolean healthy;
        private long since;
        private boolean counted;

        Target(List<PodLife> pods) {
            this.pods = pods;
        }

        void advanceTo(long at) {
            if (healthy != (serving(at) > 0)) {
                healthy = !healthy;
                since = at;
            }
            if (at - since >= (healthy ? rise : fall)) {
                counted = healthy;
            }
        }

        /** kube-proxy falls back on draining pods only where none serves. */
        long receivers(long at) {
            return healthy
                    ? serving(at)
                    : pods.stream().filter(pod -> pod.drains(at)).count();
        }

        private long serving(long at) {
            return pods.stream().filter(pod -> pod.serves(at)).count();
        }
    }
}
