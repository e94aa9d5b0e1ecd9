package dev.evenkeel.internal.findings;

import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.result.Finding;
import dev.evenkeel.internal.result.Layout;
import dev.evenkeel.internal.result.Report;
import dev.evenkeel.internal.result.ServiceResult;
import dev.evenkeel.internal.result.Steps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes a report. It reads today's traffic as it is created, so create it before anything is imagined or expanded. */
public final class Review {
    private final Scope scope;
    private final Map<String, Reading> today;
    private final Map<String, String> zones = new TreeMap<>();

    public Review(Engine engine, Scope scope) {
        this.scope = scope;
        this.today = Reading.ofAll(engine, scope, engine.traffic()::serving);
        noteZones(engine);
    }

    /** {@code expanded} has the pods that controllers are yet to create. {@code notes} are findings made elsewhere. */
    public Report audit(Engine expanded, List<Finding> notes) {
        List<ServiceResult> services = today.values().stream()
                .map(reading -> result(reading, reading, null))
                .toList();
        return report(services, null, new Findings(expanded, scope).about(today, false), notes);
    }

    /** {@code end} is the cluster once the steps are taken. */
    public Report plan(Engine end, Steps steps, List<Finding> notes) {
        noteZones(end);
        Map<String, Reading> planned = Reading.ofAll(end, scope, end.traffic()::planned);
        Findings checks = new Findings(end, scope);
        List<Finding> findings = checks.about(planned, true);
        List<ServiceResult> services = new ArrayList<>();
        planned.forEach((key, after) -> {
            Reading before = today.getOrDefault(key, after);
            services.add(result(
                    before,
                    after.layout().peak() == null || before.layout().peak() != null ? before : after,
                    after.layout()));
            findings.addAll(PlanFindings.mended(checks.aboutTraffic(before, false), after));
            PlanFindings.availabilityCost(before, after).ifPresent(findings::add);
        });
        findings.addAll(PlanFindings.unschedulable(
                steps.unschedulable(), end.state().nodes().isEmpty()));
        return report(services, steps, findings, notes);
    }

    private void noteZones(Engine engine) {
        engine.state()
                .nodes()
                .forEach(node -> zones.put(node.name(), node.node().zone()));
    }

    /** {@code judged} is the reading whose split is reported. */
    private static ServiceResult result(Reading current, Reading judged, @Nullable Layout planned) {
        return new ServiceResult(
                current.service().namespace(),
                current.service().name(),
                judged.split(),
                judged.load().path().reason(),
                current.layout(),
                planned);
    }

    private Report report(
            List<ServiceResult> services, @Nullable Steps steps, List<Finding> findings, List<Finding> notes) {
        List<ServiceResult> worstFirst =
                services.stream().sorted(ServiceResult.WORST_FIRST).toList();
        Map<String, Integer> places = new HashMap<>();
        worstFirst.forEach(service -> places.put("Service/" + service.key(), places.size()));
        List<Finding> all = new ArrayList<>(findings);
        all.addAll(notes);
        all.sort(Finding.GRAVEST_FIRST.thenComparingInt(finding -> places.getOrDefault(finding.object(), 0)));
        return new Report(zones, worstFirst, steps, all);
    }
}
