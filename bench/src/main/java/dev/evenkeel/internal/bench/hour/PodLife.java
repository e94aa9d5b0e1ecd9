package dev.evenkeel.internal.bench.hour;

/**
 * What a watch showed of one pod. Times are milliseconds from the start of the hour, or {@link #NEVER}.
 *
 * @param displaced whether it was evicted, or in mid-move, when it was deleted
 */
record PodLife(String node, long ready, long deleted, long gone, boolean displaced) {
    static final long NEVER = Long.MAX_VALUE;

    boolean serves(long at) {
        return ready <= at && at < deleted;
    }

    boolean drains(long at) {
        return wasReady() && deleted <= at && at < gone;
    }

    boolean wasReady() {
        return ready < deleted;
    }
}
