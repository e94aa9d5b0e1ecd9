package dev.evenkeel.internal.bench.hour;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Counts the Ready pods that went other than by a scale-down. */
final class ReplacedPods {
    /** The ReplicaSet controller acts at once, and no two steps are this close. */
    private static final long SCALE_DOWN_MILLIS = 3_000;

    private ReplacedPods() {}

    /** A pod that is taken back is deleted just as by a scale-down, so each step explains only as many as it asks for. */
    static int count(List<PodLife> pods, List<Schedule.Scaling> scalings) {
        List<PodLife> unexplained = new ArrayList<>(pods);
        unexplained.removeIf(pod -> pod.deleted() < 0 || pod.deleted() == PodLife.NEVER);
        unexplained.sort(Comparator.comparingLong(PodLife::deleted));
        for (int step = 1; step < scalings.size(); step++) {
            long at = scalings.get(step).at();
            int fewer = scalings.get(step - 1).replicas() - scalings.get(step).replicas();
            List<PodLife> scaledDown = unexplained.stream()
                    .filter(pod -> !pod.displaced() && pod.deleted() >= at && pod.deleted() < at + SCALE_DOWN_MILLIS)
                    .limit(Math.max(0, fewer))
                    .toList();
            scaledDown.forEach(unexplained::remove);
        }
        return (int) unexplained.stream().filter(PodLife::wasReady).count();
    }
}
