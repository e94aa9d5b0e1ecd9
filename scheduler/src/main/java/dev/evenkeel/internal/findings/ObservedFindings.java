package dev.evenkeel.internal.findings;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.json.Names;
import dev.evenkeel.internal.observed.ModelCheck;
import dev.evenkeel.internal.observed.PodRates;
import dev.evenkeel.internal.result.Finding;
import dev.evenkeel.internal.result.Finding.Code;
import dev.evenkeel.internal.result.Observation;
import dev.evenkeel.internal.result.Words;
import dev.evenkeel.internal.state.ClusterState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** What measurements say against the model, and what they lack. */
public final class ObservedFindings {
    private ObservedFindings() {}

    static List<Finding> of(TrafficSnapshot snapshot, Observation observed) {
        List<Finding> findings = new ArrayList<>();
        if (observed.contradictsModel()) {
            findings.add(Code.MODEL_MISMATCH.warning(
                    snapshot.object(),
                    "By " + observed.source() + ", " + observed.conclusion().why() + ". The peak is "
                            + Words.peak(observed.peak()) + ", where the model says "
                            + Words.peak(snapshot.load().peak()) + ". No move is planned for evenness.",
                    snapshot.traffic()
                            .howToDeclare(requireNonNull(observed.conclusion().bestFit()))));
        }
        Observation.UnevenNode uneven = observed.unevenNode();
        if (uneven != null) {
            findings.add(
                    Code.UNEVEN_WITHIN_NODE.warning(
                            snapshot.object(),
                            "Pods of one node differ: " + uneven.pod() + " takes " + Words.peak(uneven.excess())
                                    + "× the mean of " + uneven.node()
                                    + ". Of the measured peak of " + Words.peak(observed.peak()) + ", only "
                                    + Words.peak(observed.peakBetweenNodes())
                                    + " lies between nodes, where moves can mend it.",
                            "Look for long-lived connections or sticky clients: limit the age of connections, or remove the session affinity."));
        }
        if (!observed.unmeasured().isEmpty() && ModelCheck.concerns(snapshot.traffic())) {
            findings.add(Code.INPUT_WARNING.info(
                    snapshot.object(),
                    observed.source() + " has no number for " + Words.some(observed.unmeasured())
                            + ". Measured shares are among the other pods.",
                    "Measure every serving pod, at the time that the cluster is read."));
        }
        return findings;
    }

    /** The rates that could not be used. */
    public static List<Finding> aboutData(ClusterState state, PodRates rates, boolean anyUsed) {
        Set<String> known = new HashSet<>();
        state.pods()
                .forEach(pod ->
                        known.addAll(List.of(pod.pod().meta().key(), pod.pod().name())));
        List<String> problems = new ArrayList<>();
        rates.warnings().forEach(warning -> problems.add("came with the warning " + warning));
        named(rates, (pod, value) -> value.isNaN()).ifPresent(pods -> problems.add("has NaN or nothing for " + pods));
        named(rates, (pod, value) -> !known.contains(pod))
                .ifPresent(pods -> problems.add("names pods that the input lacks: " + pods));
        if (!anyUsed) {
            problems.add("has no number for any serving pod");
        }
        return problems.stream()
                .map(problem -> Code.INPUT_WARNING.info(
                        Finding.INPUT,
                        rates.source() + " " + problem + ".",
                        "Check the query, and that it is of this cluster and this time."))
                .toList();
    }

    private static Optional<String> named(PodRates rates, BiPredicate<String, Double> which) {
        List<String> pods = rates.values().entrySet().stream()
                .filter(rate -> which.test(rate.getKey(), rate.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .map(Names::quote)
                .toList();
        return pods.isEmpty() ? Optional.empty() : Optional.of(Words.some(pods));
    }
}
