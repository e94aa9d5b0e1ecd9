package dev.evenkeel.internal.findings;

import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.result.Words;
import dev.evenkeel.internal.model.DisruptionBudget;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.api.PodStatus;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.result.Finding.Code;
import java.util.Optional;
import dev.evenkeel.internal.state.ClusterState;
import java.util.TreeMap;
import dev.evenkeel.internal.result.Finding;
import java.util.Map;
import java.util.List;
/** Drains that would never end, because a disruption budget refuses an eviction for good. */
final class BlockedDrains {
    private BlockedDrains() {}

    /** {@code end} has every replacement that found a node; {@code evicted} are the pods as they were. */
    static List<Finding> of(ClusterState end, List<Pod> evicted) {
        Map<String, Finding> findings = new TreeMap<>();
        for (Pod pod : evicted) {
            List<DisruptionBudget> budgets = end.all(DisruptionBudget.class, pod.namespace()).stream()
                    .filter(budget -> budget.selector().matches(pod.labels()))
                    .toList();
            if (pod.status().ready() && !budgets.isEmpty()) {
                String object = Finding.object("PodDisruptionBudget", budgets.getFirst());
                if (!findings.containsKey(object)) {
                    refusal(end, pod, budgets, object).ifPresent(finding -> findings.put(object, finding));
                }
            }
        }
        return List.copyOf(findings.values());
    }

    private static Optional<Finding> refusal(ClusterState end, Pod pod, List<DisruptionBudget> budgets, String object) {
        String never = ", so the drain of " + pod.nodeName() + " never ends.";
        if (budgets.size() > 1) {
            return Optional.of(Code.DRAIN_BLOCKED.warning(object,
                    "The budgets " + Words.some(budgets.stream().map(DisruptionBudget::name).toList()) + " overlap. The API server refuses to evict " + pod.name() + never,
                    "Keep one of them."));
        }
        DisruptionBudget budget = budgets.getFirst();
        List<Resident> covered = end.pods(PodQuery.in(budget.namespace(), budget.selector()));
        long healthy = covered.stream()
                .filter(member -> member.node() != null)
                .map(member -> member.pod().status())
                .filter(status -> status.ready() || status.phase() == PodStatus.Phase.PENDING)
                .count();
        boolean stranded = end.pod(pod.namespace(), pod.name()).filter(member -> member.node() == null).isPresent();
        // The last eviction goes before its replacement is there, if one ever is.
        long during = stranded ? healthy : healthy - 1;
        int desired = budget.desiredHealthy(covered.size());
        if (during >= desired) {
            return Optional.empty();
        }
        return Optional.of(Code.DRAIN_BLOCKED.warning(object,
                "The budget needs " + Words.count(desired, "healthy pod") + ", and without " + pod.name() + " there would be " + Math.max(0, during)
                        + ". It refuses the eviction" + never,
                stranded ? "Make room for the replacements on other nodes."
                        : "Run another replica, make the others Ready, or lower the budget's demand. Under `rebalance.mode: Apply`, Evenkeel starts the replacement first."));
    }
}
