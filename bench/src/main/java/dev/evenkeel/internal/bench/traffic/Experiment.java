package dev.evenkeel.internal.bench.traffic;

import dev.evenkeel.internal.bench.report.Spelling;

/** What the traffic rig can measure. The three moves all take 2 2 / 2 1 / 2 1 to five nodes of two. */
public enum Experiment {
    /** Shares of ten pods that kube-scheduler spread over six nodes. */
    PER_NODE,
    /** Shares of unevenly pinned pods behind a balancer that picks a zone first. */
    PER_ZONE,
    /** The benchmark itself moves a pod that drains. */
    MOVE_WITH_DRAIN,
    /** The control: the same without a drain, which must fail connections. */
    MOVE_WITHOUT_DRAIN,
    /** Evenkeel makes the move, under a policy with {@code rebalance.mode: Apply}. */
    REBALANCE,
    /** A per-zone balancer behind a Service that is declared per-node, which Prometheus must find out. */
    WRONG_MODEL,
    /** {@code kubectl drain} of one of three nodes of ten pods that take 0 to 8 s to start, under {@code steer}. */
    HELD_DRAIN;

    @Override
    public String toString() {
        return Spelling.of(this);
    }
}
