package dev.evenkeel.internal.bench.hour;

import java.util.List;
import java.util.Locale;

/** Load against time as SVG: a panel for each contender, on one scale, above the events that they all went through. */
final class LoadChart {
    private static final int WIDTH = 880;
    private static final int LEFT = 52;
    private static final int RIGHT = WIDTH - 24;
    private static final int HEADER = 64;
    private static final int PANEL_TITLE = 36;
    private static final int PANEL = 140;
    private static final int EVENTS = 48;
    private static final int FOOTER = 44;
    private static final long MILLIS_PER_MINUTE = 4_000;
    private static final String INK = "#1f2328";
    private static final String FAINT_INK = "#59636e";
    private static final String GRID = "#e1e5ea";
    private static final String SWAP = "#bc4c00";

    private final Schedule schedule;
    private final double lowest;
    private final double highest;
    private final StringBuilder body = new StringBuilder();

    private LoadChart(List<HourResult> runs) {
        schedule = runs.getFirst().schedule();
        LoadCurve all = LoadCurve.pooled(runs.stream().map(HourResult::load).toList());
        lowest = Math.min(0.75, all.percentile(0));
        highest = Math.max(2, Math.ceil(all.worst() * 2) / 2);
    }

    /** The runs must be of one seed. */
    static String of(List<HourResult> runs) {
        return new LoadChart(runs).draw(runs);
    }

    private String draw(List<HourResult> runs) {
        text(
                LEFT,
                28,
                "start",
                INK,
                "font-size='17' font-weight='bold'",
                "Load on the hottest pod through a busy hour");
        text(
                LEFT,
                48,
                "start",
                FAINT_INK,
                "",
                "1.0 is a fair share. Played at 15 times real speed; seed "
                        + runs.getFirst().seed() + ".");
        int top = HEADER;
        for (HourResult run : runs) {
            drawLoad(run, top + PANEL_TITLE);
            top += PANEL_TITLE + PANEL;
        }
        int bottom = top + PANEL_TITLE + EVENTS;
        drawEvents(bottom);
        for (long minute = 0; minute * MILLIS_PER_MINUTE <= schedule.length(); minute += 5) {
            text(
                    x(minute * MILLIS_PER_MINUTE),
                    bottom + 24,
                    "middle",
                    FAINT_INK,
                    "",
                    minute == 0 ? "0 min" : Long.toString(minute));
        }
        return format("""
                <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' \
                font-family='Helvetica, Arial, sans-serif' font-size='13' role='img'>
                <title>Load on the hottest pod against time</title>
                <rect width='%1$d' height='%2$d' fill='white'/>
                %3$s</svg>
                """, WIDTH, bottom + FOOTER, body);
    }

    private void drawLoad(HourResult run, int top) {
        String colour = run.contender() == HourContender.KUBE_SCHEDULER ? "#59636e" : "#1f6feb";
        LoadCurve load = run.load();
        text(
                LEFT,
                top - 10,
                "start",
                colour,
                "font-weight='bold'",
                run.contender().title());
        text(
                RIGHT,
                top - 10,
                "end",
                INK,
                "",
                format("mean %.2f, 95th percentile %.2f, worst %.2f", load.mean(), load.percentile(95), load.worst()));
        int halvesPerLine = (int) Math.ceil(highest / 3);
        for (int halves = 2; halves <= 2 * highest; halves += halvesPerLine) {
            double level = halves / 2.0;
            line(format("M%d %.1fH%d", LEFT, y(level, top), RIGHT), halves == 2 ? "#9aa4b0" : GRID, 1);
            text(LEFT - 8, y(level, top) + 4, "end", FAINT_INK, "", format("%.1f", level));
        }
        StringBuilder steps = new StringBuilder();
        load.spans().forEach(span -> steps.append(format("V%.1fH%.1f", y(span.load(), top), x(span.to()))));
        body.append(format(
                "<path d='M%1$d %2$.1f%3$sV%2$.1fZ' fill='%4$s' fill-opacity='0.18'/>\n",
                LEFT, y(1, top), steps, colour));
        line(format("M%d %.1f%s", LEFT, y(load.spans().getFirst().load(), top), steps), colour, 1.5);
    }

    private void drawEvents(int bottom) {
        int most = schedule.scalings().stream()
                .mapToInt(Schedule.Scaling::replicas)
                .reduce(Schedule.FIRST_REPLICAS, Math::max);
        double perReplica = (double) EVENTS / most;
        text(LEFT, bottom - EVENTS - 10, "start", INK, "font-weight='bold'", "Replicas");
        text(LEFT - 8, bottom - EVENTS + 4, "end", FAINT_INK, "", Integer.toString(most));
        text(
                LEFT - 8,
                bottom - perReplica * Schedule.FIRST_REPLICAS + 4,
                "end",
                FAINT_INK,
                "",
                Integer.toString(Schedule.FIRST_REPLICAS));
        line(format("M%d %dH%d", LEFT, bottom - EVENTS, RIGHT), GRID, 1);
        line(format("M%d %dH%d", LEFT, bottom, RIGHT), "#9aa4b0", 1);
        StringBuilder steps =
                new StringBuilder(format("M%d %.1f", LEFT, bottom - perReplica * Schedule.FIRST_REPLICAS));
        for (Schedule.Scaling scaling : schedule.scalings()) {
            steps.append(format("H%.1fV%.1f", x(scaling.at()), bottom - perReplica * scaling.replicas()));
        }
        line(steps + "H" + RIGHT, INK, 1.5);
        schedule.swaps().forEach(swap -> mark(x(swap.at()), bottom));
        mark(RIGHT - 6, bottom - EVENTS - 10);
        text(RIGHT - 18, bottom - EVENTS - 10, "end", SWAP, "", "a node is replaced");
    }

    private void mark(double x, int bottom) {
        body.append(format("<path d='M%.1f %dh10l-5 -9z' fill='%s'/>\n", x - 5, bottom, SWAP));
    }

    private void line(String path, String colour, double width) {
        body.append(format(
                "<path d='%s' fill='none' stroke='%s' stroke-width='%.1f' stroke-linejoin='round'/>\n",
                path, colour, width));
    }

    private void text(double x, double y, String anchor, String colour, String style, String content) {
        body.append(format(
                "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s' %s>%s</text>\n",
                x, y, anchor, colour, style, content));
    }

    private double x(long time) {
        return LEFT + (RIGHT - LEFT) * (double) time / schedule.length();
    }

    private double y(double load, int top) {
        return top + PANEL * (highest - load) / (highest - lowest);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
