package dev.evenkeel.internal.bench.solver;

import dev.evenkeel.internal.bench.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** How far plans are from the optimum, over the clusters where CP-SAT has proven one. */
final class OptimalityGap {
    private static final double PEAK_TOLERANCE = 1.01;
    private static final double MOVES_TOLERANCE = 1.05;

    private record Entry(Grade greedy, Grade solved, Grade optimum) {}

    private final List<Entry> entries = new ArrayList<>();

    void add(Grade greedy, Grade solved, Grade optimum) {
        entries.add(new Entry(greedy, solved, optimum));
    }

    @Override
    public String toString() {
        Table table = new Table(
                "Against " + entries.size() + " proven",
                "Same floor",
                "Also peak within 1% and moves within 5%",
                "Mean peak (+%)",
                "Moves (+%)",
                "Net peak (+%)");
        addRow(table, "greedy", Entry::greedy);
        addRow(table, "evenkeel", Entry::solved);
        return table.toString();
    }

    private void addRow(Table table, String name, Function<Entry, Grade> plan) {
        List<Entry> sameFloor = entries.stream()
                .filter(entry -> Grade.BY_FLOOR.compare(plan.apply(entry), entry.optimum) <= 0)
                .toList();
        long close = sameFloor.stream()
                .filter(entry -> plan.apply(entry).peak() <= PEAK_TOLERANCE * entry.optimum.peak()
                        && plan.apply(entry).moves() <= MOVES_TOLERANCE * entry.optimum.moves())
                .count();
        table.add(
                name,
                sameFloor.size(),
                close,
                excess(plan, Grade::peak),
                excess(plan, Grade::moves),
                excess(plan, Grade::netPeak));
    }

    private double excess(Function<Entry, Grade> plan, ToLongFunction<Grade> measure) {
        double planned = (double) entries.stream().map(plan).mapToLong(measure).sum();
        double optimal =
                (double) entries.stream().map(Entry::optimum).mapToLong(measure).sum();
        return 100 * (planned / optimal - 1);
    }
}
