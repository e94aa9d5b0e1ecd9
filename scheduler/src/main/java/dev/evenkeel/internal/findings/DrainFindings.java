package dev.evenkeel.internal.findings;

import dev.evenkeel.api.PodStatus;
import dev.evenkeel.api.Shutdown;
import dev.evenkeel.internal.model.Namespace;
import dev.evenkeel.internal.result.Finding;
import dev.evenkeel.internal.result.Finding.Code;
import dev.evenkeel.internal.result.Finding.Severity;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.traffic.Balancer;
import dev.evenkeel.internal.traffic.ServiceTraffic;
import dev.evenkeel.internal.traffic.TrafficPath;
import dev.evenkeel.internal.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Pods that stop before their balancer has noticed, or count as Ready before it sends to them. */
record DrainFindings(ClusterState state, Workload workload, List<ServiceTraffic> services) {
    private static final String AWS_GATE = "target-health.";
    private static final String AWS_GATE_LABEL = "elbv2.k8s.aws/pod-readiness-gate-inject";
    private static final String NEG_GATE = "cloud.google.com/load-balancer-neg-ready";

    /** Left for requests in flight once the balancer has stopped sending. */
    private static final int FINISHING_SECONDS = 10;

    Stream<Finding> all() {
        Optional<Finding> drain = services.stream()
                .max(Comparator.comparingInt(traffic -> traffic.drainSeconds(true)))
                .filter(traffic -> traffic.drainSeconds(true) > 0)
                .flatMap(this::drain);
        Optional<Finding> gate = services.stream()
                .flatMap(traffic -> readinessGate(traffic).stream())
                .findFirst();
        return Stream.concat(drain.stream(), gate.stream());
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
        if (traffic.service().publishesNotReady()) {
            return finding(
                    Code.DRAIN_TOO_SHORT,
                    Severity.WARNING,
                    "Service " + service + " sets publishNotReadyAddresses, so a deleted pod stays ready and the"
                            + " balancer gets no warning. Connections fail " + when + ".",
                    "Remove publishNotReadyAddresses from the Service.");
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

    private Optional<Finding> readinessGate(ServiceTraffic traffic) {
        Balancer balancer = traffic.paths().stream()
                .map(TrafficPath::balancer)
                .filter(candidate -> candidate == Balancer.AWS_IP_TARGETS || candidate == Balancer.GCP_NEG)
                .findFirst()
                .orElse(null);
        if (balancer == null) {
            return Optional.empty();
        }
        boolean aws = balancer == Balancer.AWS_IP_TARGETS;
        List<List<String>> gatesOfRunning = workload.pods().stream()
                .filter(pod -> pod.pod().status().phase() == PodStatus.Phase.RUNNING)
                .map(pod -> pod.pod().spec().readinessGates())
                .toList();
        boolean running = !gatesOfRunning.isEmpty();
        List<List<String>> gates =
                running ? gatesOfRunning : List.of(workload.sample().spec().readinessGates());
        boolean gated = gates.stream()
                .allMatch(own -> own.stream().anyMatch(gate -> gate.startsWith(aws ? AWS_GATE : NEG_GATE)));
        // Gates are injected as a pod is created, so a template without one is fine where injection is on.
        if (gated || (!running && aws && injectsAwsGates())) {
            return Optional.empty();
        }
        String namespace = workload.ref().namespace();
        String restart = "restart the pods";
        String fix;
        if (!aws) {
            fix = "GKE adds " + NEG_GATE + " to pods that are created after their Service: create the Service first"
                    + (running ? ", and " + restart : "") + ", or list the gate in spec.readinessGates.";
        } else if (injectsAwsGates()) {
            fix = "The namespace asks for the gate, but only new pods get it: " + restart + ".";
        } else {
            fix = "Run `kubectl label namespace " + shellWord(namespace) + " " + AWS_GATE_LABEL + "=enabled`, then "
                    + restart + ".";
        }
        return finding(
                Code.MISSING_READINESS_GATE,
                running || aws ? Severity.WARNING : Severity.INFO,
                "The balancer of Service " + traffic.service().name() + " targets pods, and "
                        + (running ? "these pods lack" : "the template lacks")
                        + " its readiness gate. A rollout can then delete old pods before the balancer sends to the new.",
                fix);
    }

    private boolean injectsAwsGates() {
        return state.find(Namespace.class, "", workload.ref().namespace())
                .filter(namespace -> "enabled".equals(namespace.labels().get(AWS_GATE_LABEL)))
                .isPresent();
    }

    /** A name from a file has not been through the API server's checks, and this command is meant to be pasted. */
    private static String shellWord(String name) {
        return name.matches("[a-z0-9][a-z0-9-]*") ? name : "NAMESPACE";
    }

    private Optional<Finding> finding(Code code, Severity severity, String message, String fix) {
        return Optional.of(new Finding(code, severity, WorkloadFindings.object(workload.ref()), message, fix));
    }
}
