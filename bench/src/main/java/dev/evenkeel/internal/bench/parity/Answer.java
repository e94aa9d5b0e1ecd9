package dev.evenkeel.internal.bench.parity;

import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a scheduler makes of one pod.
 *
 * @param feasible the nodes that could take it
 * @param victims for each node that preemption could clear, the pods that would go
 */
record Answer(SortedSet<String> feasible, SortedMap<String, Eviction> victims) {
    /** The UIDs of a node's victims, and how many of them a disruption budget protects. */
    record Eviction(SortedSet<String> uids, int budgetViolations) {}

    static Answer nothing() {
        return new Answer(new TreeSet<>(), new TreeMap<>());
    }
}
