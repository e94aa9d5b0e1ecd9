package dev.evenkeel.internal.bench.hour;

/**
 * What one run measured.
 *
 * @param lateMoves moves begun when the cluster had been still for longer than settling takes
 */
record HourResult(
        HourContender contender, long seed, Schedule schedule, LoadCurve load, int podsReplaced, int lateMoves) {}
