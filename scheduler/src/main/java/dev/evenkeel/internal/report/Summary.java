package dev.evenkeel.internal.report;

import dev.evenkeel.internal.result.Report;
import dev.evenkeel.internal.result.ServiceLayout;
import dev.evenkeel.internal.result.ServiceResult;
import dev.evenkeel.internal.result.Steps;
import dev.evenkeel.internal.result.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The sentences and cells that the terminal and the page have in common. */
final class Summary {
    static final List<String> COLUMNS = List.of("Service", "Split", "Pods", "Peak", "Node loss", "Zone loss");

    static final String WORST_LOAD =
            "Worst load: the hottest pod during that batch, from its start and whichever of its new pods turns Ready first. Where that is above 2 and above the load before, the batch relies on their turning Ready together.";

    static final String KEY = "Peak is the hottest pod's share of traffic over an even share."
            + " Loss is the share of pods that go down with the fullest node or zone.";

    private Summary() {}

    /** The state of the worst Service. */
    static String headline(Report report) {
        if (report.services().isEmpty()) {
            return "No Service with a selector was found.";
        }
        ServiceResult worst = report.services().getFirst();
        ServiceLayout now = worst.current();
        ServiceLayout then = worst.outcome();
        if (worst.goesDark()) {
            return worst.key() + " would be left with no pod that serves.";
        }
        if (!now.cutOff().isEmpty()) {
            return worst.key() + " drops the connections made on "
                    + Words.count(now.cutOff().size(), "node")
                    + (then.cutOff().isEmpty() ? "; the plan fixes that." : ".");
        }
        if (!then.cutOff().isEmpty()) {
            return worst.key() + " would drop the connections made on "
                    + Words.count(then.cutOff().size(), "node") + ".";
        }
        if (now.uneven()) {
            boolean differs = then.peak() != null && !Words.peak(then.peak()).equals(Words.peak(now.peak()));
            return "The hottest pod of " + worst.key() + " takes " + Words.peak(now.peak()) + "× its share"
                    + (differs ? "; with this plan, " + Words.peak(then.peak()) + "×." : ".");
        }
        if (then.uneven()) {
            return "The hottest pod of " + worst.key() + " would take " + Words.peak(then.peak()) + "× its share.";
        }
        if (report.services().stream().anyMatch(service -> service.outcome().peak() != null)) {
            return "Traffic is even on every Service that has a serving pod.";
        }
        List<String> sensitive = report.services().stream()
                .filter(ServiceResult::dependsOnPlacement)
                .map(ServiceResult::key)
                .toList();
        return sensitive.isEmpty()
                ? "No pod serves yet. Traffic will be even wherever the pods land."
                : "No pod serves yet. Placement will decide how even the traffic of " + Words.some(sensitive) + " is.";
    }

    static String totals(Report report) {
        List<String> parts = new ArrayList<>();
        parts.add(Words.count(report.services().size(), "Service"));
        parts.add(Words.count(report.zones().size(), "node"));
        Steps steps = report.steps();
        if (steps != null) {
            parts.add(Words.count(steps.moves().size(), "move"));
            parts.add(Words.count(steps.placements().size(), "pod") + " placed");
            if (!steps.unschedulable().isEmpty()) {
                parts.add(steps.unschedulable().size() + " unschedulable");
            }
        }
        parts.add(Words.count(report.findings().size(), "finding"));
        return String.join(" · ", parts);
    }

    /** What a reader must know before trusting a plan. */
    static List<String> caveats(Report report) {
        Steps steps = report.steps();
        List<String> caveats = new ArrayList<>();
        if (steps != null && !steps.whatIf().isEmpty()) {
            caveats.add("What if: " + String.join("; ", steps.whatIf()) + ".");
        }
        if (steps != null && steps.search() != Steps.Search.FINISHED) {
            caveats.add((steps.search() == Steps.Search.INTERRUPTED ? "Interrupted" : "The time limit was reached")
                    + ": this is the best plan found so far.");
        }
        return caveats;
    }

    /** One cell for each of {@link #COLUMNS}. */
    static List<String> row(ServiceResult service) {
        return List.of(
                service.key(),
                service.split(),
                change(service, layout -> String.valueOf(layout.pods())),
                peak(service),
                change(service, layout -> layout.peak() == null ? "-" : Words.percent(layout.worstNodeLoss())),
                change(service, layout -> layout.peak() == null ? "-" : Words.percent(layout.worstZoneLoss())));
    }

    static String peak(ServiceResult service) {
        return change(service, layout -> Words.peak(layout.peak()));
    }

    private static String change(ServiceResult service, Function<ServiceLayout, String> measure) {
        String before = measure.apply(service.current());
        String after = measure.apply(service.outcome());
        return before.equals(after) || before.equals("-") ? after : before + " → " + after;
    }
}
