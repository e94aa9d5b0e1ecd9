package dev.evenkeel.internal.bench.solver;

import dev.evenkeel.internal.bench.report.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** How far plans are from the optimum, over the clusters where CP-SAT has proven one. */
final class OptimalityGap {
    private static final double PEAK_TOLERANCE = 1.01;
    private static final double MOVES_TOLERANCE = 1.05;

    private record Entry(Grade plan, double seconds, Grade optimum) {}

    private final Map<String, List<Entry>> byPlanner = new LinkedHashMap<>();

    void add(String planner, Problem.Outcome outcome, Grade optimum) {
        byPlanner
                .computeIfAbsent(planner, unused -> new ArrayList<>())
                .add(new Entry(outcome.grade(), outcome.seconds(), optimum));
    }

    @Override
    public String toString() {
        Table table = new Table(
                "Against CP-SAT",
                "Proven",
                "Same floor",
                "Also peak within 1% and moves within 5%",
                "Mean peak (+%)",
                "Moves (+%)",
                "Net peak (+%)",
                "Longest (s)");
        byPlanner.forEach((planner, entries) -> {
            List<Entry> sameFloor = entries.stream()
                    .filter(entry -> Grade.BY_FLOOR.compare(entry.plan, entry.optimum) <= 0)
                    .toList();
            long close = sameFloor.stream()
                    .filter(entry -> entry.plan.peak() <= PEAK_TOLERANCE * entry.optimum.peak()
                            && entry.plan.moves() <= MOVES_TOLERANCE * entry.optimum.moves())
                    .count();
            table.add(
                    planner,
                    entries.size(),
                    sameFloor.size(),
                    close,
                    excess(entries, Grade::peak),
                    excess(entries, Grade::moves),
                    excess(entries, Grade::netPeak),
                    entries.stream().mapToDouble(Entry::seconds).max().orElseThrow());
        });
        return table.toString();
    }

    private static double excess(List<Entry> entries, ToLongFunction<Grade> measure) {
        double planned =
                (double) entries.stream().map(Entry::plan).mapToLong(measure).sum();
        double optimal =
                (double) entries.stream().map(Entry::optimum).mapToLong(measure).sum();
        return 100 * (planned / optimal - 1);
    }
}
