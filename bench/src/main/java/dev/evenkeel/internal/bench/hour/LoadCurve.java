package dev.evenkeel.internal.bench.hour;

import java.util.Comparator;
import java.util.List;

/** Load against time: the hottest pod's share of new connections, times the replicas asked for. */
record LoadCurve(List<Span> spans) {
    /** No API deletes several pods at once, so whoever empties a node leaves its last pod alone for one request. */
    static final long MOMENT_MILLIS = 100;

    /** A stretch of constant load, in milliseconds. */
    record Span(long from, long to, double load) {
        long length() {
            return to - from;
        }
    }

    /** All the spans of several runs, so that each moment of each has the same weight. */
    static LoadCurve pooled(List<LoadCurve> curves) {
        return new LoadCurve(
                curves.stream().flatMap(curve -> curve.spans.stream()).toList());
    }

    double mean() {
        return spans.stream().mapToDouble(span -> span.load() * span.length()).sum() / length();
    }

    /** The lowest load that is not exceeded for this part of the time. */
    double percentile(int percent) {
        long needed = Math.ceilDiv(length() * percent, 100);
        long covered = 0;
        for (Span span :
                spans.stream().sorted(Comparator.comparingDouble(Span::load)).toList()) {
            covered += span.length();
            if (covered >= needed) {
                return span.load();
            }
        }
        return Double.NaN;
    }

    double worst() {
        return percentile(100);
    }

    /** The highest load that is reached or exceeded for this long at a stretch. */
    double worstLasting(long millis) {
        double worst = 0;
        for (int first = 0; first < spans.size(); first++) {
            double lowest = Double.POSITIVE_INFINITY;
            long lasted = 0;
            for (int next = first; next < spans.size() && lasted < millis; next++) {
                lowest = Math.min(lowest, spans.get(next).load());
                lasted += spans.get(next).length();
            }
            worst = lasted < millis ? worst : Math.max(worst, lowest);
        }
        return worst;
    }

    private long length() {
        return spans.stream().mapToLong(Span::length).sum();
    }
}
