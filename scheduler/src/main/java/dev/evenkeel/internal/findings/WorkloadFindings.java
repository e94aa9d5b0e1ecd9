package dev.evenkeel.internal.findings;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeTerm;
import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.api.PodSpec;
import dev.evenkeel.api.Requirement;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.model.Controller;
import dev.evenkeel.internal.result.Finding;
import dev.evenkeel.internal.result.Finding.Code;
import dev.evenkeel.internal.result.Finding.Severity;
import dev.evenkeel.internal.result.Words;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.Workload;
import dev.evenkeel.internal.workload.WorkloadRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scheduling rules of a workload that will not do what its author meant. */
final class WorkloadFindings {
    private static final Set<String> ZONE_LABELS = Set.of(Node.ZONE_LABEL, Node.BETA_ZONE_LABEL);

    private final Engine engine;
    private final Reach.Cache reaches;

    WorkloadFindings(Engine engine, Reach.Cache reaches) {
        this.engine = engine;
        this.reaches = reaches;
    }

    static String object(WorkloadRef ref) {
        return ref.kind() + "/" + ref.namespace() + "/" + ref.name();
    }

    Stream<Finding> of(Workload workload) {
        return Stream.of(
                        rolloutDeadlock(workload),
                        singleZone(workload),
                        unsupportedField(workload),
                        policyConflict(workload))
                .flatMap(Optional::stream);
    }

    private Optional<Finding> rolloutDeadlock(Workload workload) {
        Controller deployment = workload.controller().orElse(null);
        if (deployment == null
                || deployment.kind() != Controller.Kind.DEPLOYMENT
                || deployment.strategy().recreate()) {
            return Optional.empty();
        }
        Reach reach = reaches.of(deployment.template().spec());
        List<Exclusion> blocking = Exclusion.of(engine.state(), deployment.template(), workload.policy()).stream()
                .filter(rule -> {
                    int places = reach.domains(rule.topologyKey()).orElse(0);
                    return rule.spansRevisions()
                            && places > 0
                            && places + deployment.strategy().maxUnavailable() <= deployment.replicas();
                })
                .toList();
        if (blocking.isEmpty()) {
            return Optional.empty();
        }
        Exclusion rule = blocking.getFirst();
        int places = reach.domains(rule.topologyKey()).orElseThrow();
        int unavailable = deployment.replicas() - places + 1;
        List<String> ways = new ArrayList<>();
        ways.add("Set `maxUnavailable: " + unavailable + "` in spec.strategy.rollingUpdate");
        ways.add(
                rule.unit().equals("node")
                        ? "add "
                                + Words.count(
                                        unavailable - deployment.strategy().maxUnavailable(), "node")
                        : "add a node in another " + rule.unit());
        if (blocking.size() == 1) {
            rule.relaxation().ifPresent(ways::add);
        }
        return warning(
                Code.ROLLOUT_DEADLOCK,
                workload,
                "The next rollout will hang: " + rule.rule() + " allows one pod to a " + rule.unit() + ", there "
                        + (places == 1 ? "is " : "are ") + Words.count(places, "eligible " + rule.unit()) + " for "
                        + Words.count(deployment.replicas(), "replica") + ", and with maxUnavailable at "
                        + deployment.strategy().maxUnavailable() + " no old pod may leave first.",
                String.join("; or ", ways) + ".");
    }

    private Optional<Finding> singleZone(Workload workload) {
        if (workload.replicas() < 2
                || !Set.of(
                                WorkloadRef.DEPLOYMENT,
                                WorkloadRef.STATEFUL_SET,
                                WorkloadRef.REPLICA_SET,
                                "Service",
                                "PlacementPolicy")
                        .contains(workload.ref().kind())) {
            return Optional.empty();
        }
        PodSpec spec = workload.sample().spec();
        Reach reach = reaches.of(spec);
        String replicas = "all " + workload.replicas() + " replicas";
        Optional<String> pin = zonePin(spec);
        if (pin.isPresent()) {
            return warning(
                    Code.SINGLE_ZONE,
                    workload,
                    "The " + pin.get() + " confines " + replicas + " to one zone, so they fail together.",
                    "Remove that requirement from the pod template, or let it name several zones.");
        }
        if (engine.state().zones().stream().filter(zone -> !zone.isEmpty()).count() < 2) {
            return Optional.empty();
        }
        if (reach.nodesByZone().size() == 1 && !reach.nodesByZone().containsKey("")) {
            String cause = reach.selectedZoneCount() == 1
                    ? "The " + selectors(spec) + " confines "
                    : "Taints and cordons confine ";
            return warning(
                    Code.SINGLE_ZONE,
                    workload,
                    cause + replicas + " to zone " + reach.nodesByZone().firstKey() + ", so they fail together.",
                    "Give the workload nodes in another zone, or widen its selector or tolerations.");
        }
        return reach.nodesByZone().size() > 1 ? huddled(workload) : Optional.empty();
    }

    /** Pods that could be in several zones and happen not to be. */
    private Optional<Finding> huddled(Workload workload) {
        List<String> zones = workload.members().get().stream()
                .map(Resident::node)
                .filter(Objects::nonNull)
                .map(NodeSlot::node)
                .map(Node::zone)
                .toList();
        if (zones.size() < workload.replicas()
                || Set.copyOf(zones).size() > 1
                || zones.getFirst().isEmpty()) {
            return Optional.empty();
        }
        return warning(
                Code.SINGLE_ZONE,
                workload,
                "All " + zones.size() + " pods are in zone " + zones.getFirst()
                        + ", so they fail together, though the workload may run in others.",
                engine.traffic().balanced(workload)
                        ? "Move a pod to another zone: `evenkeel plan` says which, or what is in the way."
                        : "Select the pods with a PlacementPolicy, or add a topology spread constraint on "
                                + Node.ZONE_LABEL + ".");
    }

    /** A requirement that names one zone, which is a finding even before there are nodes to try it on. */
    private static Optional<String> zonePin(PodSpec spec) {
        Optional<String> selected = spec.nodeSelector().requirements().stream()
                .filter(WorkloadFindings::pinsZone)
                .findFirst()
                .map(pin -> "nodeSelector " + pin);
        List<NodeTerm> terms = spec.requiredNodeTerms();
        if (selected.isPresent() || terms == null || terms.size() != 1) {
            return selected;
        }
        return terms.getFirst().labels().requirements().stream()
                .filter(WorkloadFindings::pinsZone)
                .findFirst()
                .map(pin -> "required node affinity " + pin);
    }

    private static boolean pinsZone(Requirement requirement) {
        return ZONE_LABELS.contains(requirement.key())
                && requirement.operator() == Requirement.Operator.IN
                && requirement.values().size() == 1;
    }

    private static String selectors(PodSpec spec) {
        List<String> parts = new ArrayList<>();
        if (!spec.nodeSelector().requirements().isEmpty()) {
            parts.add("nodeSelector " + spec.nodeSelector());
        }
        if (spec.requiredNodeTerms() != null) {
            parts.add(spec.requiredNodeTerms().stream()
                    .map(term -> term.labels().and(term.fields()).toString())
                    .collect(Collectors.joining(" or ", "required node affinity ", "")));
        }
        return String.join(" with the ", parts);
    }

    private static Optional<Finding> unsupportedField(Workload workload) {
        List<String> fields = workload.sample().spec().unsupportedFields();
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        return warning(
                Code.UNSUPPORTED_FIELD,
                workload,
                "Evenkeel cannot honour " + Words.some(fields) + ", so it neither places nor moves these pods.",
                "Leave the workload with `schedulerName: default-scheduler`, or remove the field.");
    }

    private Optional<Finding> policyConflict(Workload workload) {
        List<String> names = engine.workloads().policiesOf(workload.sample()).stream()
                .map(PlacementPolicy::name)
                .toList();
        if (names.size() < 2) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Code.POLICY_CONFLICT,
                Severity.INFO,
                object(workload.ref()),
                "The policies " + Words.some(names) + " select these pods, and only " + names.getFirst() + " applies.",
                "Copy what is needed into " + names.getFirst() + ", or narrow the other selectors."));
    }

    private static Optional<Finding> warning(Code code, Workload workload, String message, String fix) {
        return Optional.of(new Finding(code, Severity.WARNING, object(workload.ref()), message, fix));
    }
}
