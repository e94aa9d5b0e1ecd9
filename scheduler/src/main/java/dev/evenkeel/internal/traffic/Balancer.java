package dev.evenkeel.internal.traffic;

/** What sends a Service its traffic, with the time that its default health checks take to notice a change. */
public enum Balancer {
    KUBE_PROXY(0, 0, false),
    /** A NodePort that nothing is known to check. */
    NODE_PORT(0, 0, false),
    UNKNOWN(20, 20, false),
    AWS_CLB(20, 60, false),
    AWS_NLB(20, 20, false),
    AWS_IP_TARGETS(30, 30, true),
    GCP_TARGET_POOL(8, 24, false),
    GCP_PASSTHROUGH(3, 6, false),
    GCP_NEG(20, 60, true),
    AZURE(10, 10, false);

    final int riseSeconds;
    final int fallSeconds;
    final boolean targetsPods;

    Balancer(int riseSeconds, int fallSeconds, boolean targetsPods) {
        this.riseSeconds = riseSeconds;
        this.fallSeconds = fallSeconds;
        this.targetsPods = targetsPods;
    }
}
