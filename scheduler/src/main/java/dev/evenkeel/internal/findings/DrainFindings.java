package dev.evenkeel.internal.findings;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodStatus;
import dev.evenkeel.api.Shutdown;
import dev.evenkeel.internal.result.Finding;
import dev.evenkeel.internal.result.Finding.Code;
import dev.evenkeel.internal.result.Finding.Severity;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.traffic.ServiceTraffic;
import dev.evenkeel.internal.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Pods that stop before their balancer has noticed, or count as Ready before it sends to them. */
record DrainFindings(Workload workload, List<ServiceTraffic> services) {
    /** Left for requests in flight once the balancer has stopped sending. */
    private static final int FINISHING_SECONDS = 10;

    Stream<Finding> all() {
        Optional<Finding> drain = services.stream()
                .max(Comparator.comparingInt(traffic -> traffic.drainSeconds(true)))
                .filter(traffic -> traffic.drainSeconds(true) > 0)
                .flatMap(this::drain);
        Optional<Finding> ungated = services.stream()
                .flatMap(traffic -> traffic.paths().stream()
                        .flatMap(path -> path.balancer().readinessGate().stream())
                        .flatMap(gate -> readinessGate(traffic, gate).stream()))
                .findFirst();
        return Stream.concat(drain.stream(), ungated.stream());
    }

    private Optional<Finding> drain(ServiceTraffic traffic) {
        int needed = traffic.drainSeconds(true);
        Shutdown shutdown = workload.sample().spec().shutdown();
        String service = traffic.service().name();
        String balancer = "the balancer of Service " + service + " keeps sending for " + needed + " s";
        String when = traffic.drainSeconds(false) > 0 ? "whenever a pod is deleted" : "when a node loses its last pod";
        String fix = "Keep the pod serving with `lifecycle: {preStop: {sleep: {seconds: " + needed + "}}}`"
                + (shutdown.graceSeconds() > needed
                        ? ""
                        : " and `terminationGracePeriodSeconds: " + (needed + FINISHING_SECONDS) + "`")
                + ". If the balancer is quicker, set traffic.fallSeconds in a PlacementPolicy.";
        Balancing.Caveat unwarned = traffic.unwarned(true).orElse(null);
        if (unwarned != null) {
            return finding(
                    Code.DRAIN_TOO_SHORT,
                    Severity.WARNING,
                    "Behind Service " + service + ", connections fail " + when + ". " + unwarned.message(),
                    unwarned.fix());
        }
        OptionalLong serving = shutdown.servingSeconds();
        if (serving.isEmpty() && shutdown.graceSeconds() >= needed) {
            return finding(
                    Code.DRAIN_TOO_SHORT,
                    Severity.INFO,
                    "The length of the preStop hook is unknown: it cannot be read from the manifest. After a deletion "
                            + balancer + ".",
                    "Check that the pod serves for " + needed + " s after it is deleted, or start the hook with `sleep "
                            + needed + "`.");
        }
        long serves = serving.orElse(shutdown.graceSeconds());
        if (serves >= needed) {
            return Optional.empty();
        }
        boolean cutByGrace = !Long.valueOf(serves).equals(shutdown.preStopSeconds());
        return finding(
                Code.DRAIN_TOO_SHORT,
                Severity.WARNING,
                "A deleted pod serves for " + serves + " s" + (cutByGrace ? " at most, its grace period" : "")
                        + ", but " + balancer + ". Connections fail for up to " + (needed - serves) + " s " + when
                        + ".",
                fix);
    }

    private Optional<Finding> readinessGate(ServiceTraffic traffic, Balancing.ReadinessGate gate) {
        List<Pod> running = workload.pods().stream()
                .map(Resident::pod)
                .filter(pod -> pod.status().phase() == PodStatus.Phase.RUNNING)
                .toList();
        Predicate<Pod> gated =
                pod -> pod.spec().readinessGates().stream().anyMatch(own -> own.startsWith(gate.prefix()));
        // Gates are injected as a pod is created, so a template without one is fine where injection is on.
        if (running.isEmpty()
                ? gate.injected() || gated.test(workload.sample())
                : running.stream().allMatch(gated)) {
            return Optional.empty();
        }
        return finding(
                Code.MISSING_READINESS_GATE,
                Severity.WARNING,
                "The balancer of Service " + traffic.service().name() + " targets pods, and "
                        + (running.isEmpty() ? "the template lacks" : "these pods lack")
                        + " its readiness gate. A rollout can then delete old pods before the balancer sends to the new.",
                gate.injected()
                        ? "Only new pods get the gate: restart the pods."
                        : gate.fix() + (running.isEmpty() ? "" : " Then restart the pods."));
    }

    private Optional<Finding> finding(Code code, Severity severity, String message, String fix) {
        return Optional.of(new Finding(code, severity, WorkloadFindings.object(workload.ref()), message, fix));
    }
}
