package dev.evenkeel.internal.bench.parity;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What has been compared so far, so that a run that agreed about nothing of interest shows it. */
public final class Coverage {
    final SortedMap<String, Integer> refusalsByRule = new TreeMap<>();
    final List<String> disagreements = new ArrayList<>();
    int pods;
    int verdicts;
    int feasible;
    int messages;
    int victimSets;
    int victimSetsExcused;

    /** One paragraph for each pod that the two schedulers judged differently. */
    public List<String> disagreements() {
        return List.copyOf(disagreements);
    }

    /** The rules that were the first to refuse some node. */
    public Set<String> rulesThatRefused() {
        return Set.copyOf(refusalsByRule.keySet());
    }

    public int pods() {
        return pods;
    }

    public int victimSets() {
        return victimSets;
    }

    /** Those that differ through one of kube-scheduler's known faults. */
    public int victimSetsExcused() {
        return victimSetsExcused;
    }

    @Override
    public String toString() {
        return """
                Pods compared:             %d
                Verdicts on nodes:         %d, of which %d feasible
                Messages compared:         %d
                Sets of victims alike:     %d, and %d unlike where kube-scheduler miscounts spread or claims
                First refusals by rule:    %s
                Pods with a disagreement:  %d""".formatted(
                        pods,
                        verdicts,
                        feasible,
                        messages,
                        victimSets,
                        victimSetsExcused,
                        refusalsByRule,
                        disagreements.size());
    }
}
