package dev.evenkeel.internal.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Groups of labelled bars as SVG. Labels are the benchmarks' own names, never a user's text. */
public final class BarChart {
    private static final int WIDTH = 720;
    private static final int BARS_START = 240;
    private static final int LONGEST_BAR = 420;
    private static final int ROW = 22;

    private record Bar(String label, double value, boolean highlighted) {}

    private final String title;
    private final Map<String, List<Bar>> groups = new LinkedHashMap<>();
    private double largest;

    public BarChart(String title) {
        this.title = title;
    }

    public void add(String group, String label, double value, boolean highlighted) {
        groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(new Bar(label, value, highlighted));
        largest = Math.max(largest, value);
    }

    public String toSvg() {
        StringBuilder body = new StringBuilder(text(12, ROW, "font-weight='bold'", title));
        int baseline = 5 * ROW / 2;
        for (Map.Entry<String, List<Bar>> group : groups.entrySet()) {
            body.append(text(12, baseline, "font-weight='bold'", group.getKey()));
            for (Bar bar : group.getValue()) {
                body.append(draw(bar, baseline));
                baseline += ROW;
            }
            baseline += ROW / 2;
        }
        return """
                <svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s' font-family='sans-serif' font-size='13'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """.formatted(WIDTH, baseline - ROW / 2, body);
    }

    private String draw(Bar bar, int baseline) {
        int length = (int) Math.round(LONGEST_BAR * bar.value / largest);
        return text(BARS_START - 8, baseline, "text-anchor='end'", bar.label)
                + "<rect x='%s' y='%s' width='%s' height='18' fill='%s'/>\n"
                        .formatted(BARS_START, baseline - 14, length, bar.highlighted ? "#1f6feb" : "#9aa4b0")
                + text(BARS_START + length + 6, baseline, "text-anchor='start'", Math.round(bar.value));
    }

    private static String text(int x, int y, String style, Object content) {
        return "<text x='%s' y='%s' %s>%s</text>\n".formatted(x, y, style, content);
    }
}
