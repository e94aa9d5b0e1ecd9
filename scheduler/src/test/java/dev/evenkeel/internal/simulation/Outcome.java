package dev.evenkeel.internal.simulation;

import java.util.Locale;

/** A workload's load over a stretch of time, and the Ready pods that were replaced in it. */
record Outcome(double mean, double percentile95, double worst, int replaced) {
    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "mean %.3f, 95th percentile %.2f, worst %.2f, %d pods replaced",
                mean,
                percentile95,
                worst,
                replaced);
    }
}
