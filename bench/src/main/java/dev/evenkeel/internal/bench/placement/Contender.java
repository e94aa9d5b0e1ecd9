package dev.evenkeel.internal.bench.placement;

import dev.evenkeel.internal.bench.cluster.App;
import dev.evenkeel.internal.bench.cluster.ChildProcess;
import dev.evenkeel.internal.bench.cluster.EvenkeelProcess;
import dev.evenkeel.internal.bench.cluster.LocalCluster;
import dev.evenkeel.internal.bench.cluster.Nodes;
import dev.evenkeel.internal.bench.cluster.Policies;
import dev.evenkeel.internal.bench.report.Spelling;
import java.util.List;
import java.util.stream.Stream;

/** Who places the ten Deployments. */
enum Contender {
    /** With the best that stock Kubernetes offers: hard zone and hostname spread, counted per revision. */
    KUBE_SCHEDULER,
    EVENKEEL,
    EVENKEEL_REBALANCING;

    private static final int DRAIN_SECONDS = 2;

    List<App> apps() {
        return Stream.of(6, 12, 14, 16, 18, 20, 22, 23, 27, 30).map(this::app).toList();
    }

    ChildProcess start(LocalCluster cluster, double moveCost) {
        if (this == EVENKEEL_REBALANCING) {
            Policies.installCrd(cluster);
            // There is no balancer to wait for, so the times are short.
            apps().forEach(app -> Policies.apply(cluster, app, """
                    traffic: {riseSeconds: 1, fallSeconds: 1}
                    rebalance: {mode: Apply, settleSeconds: 2, moveCost: %s}
                    """.formatted(moveCost)));
        }
        return this == KUBE_SCHEDULER ? cluster.startKubeScheduler() : EvenkeelProcess.serve(cluster);
    }

    private App app(int replicas) {
        App app = App.named("gateway-" + replicas).replicas(replicas).drainSeconds(DRAIN_SECONDS);
        return this == KUBE_SCHEDULER
                ? app.scheduler(App.KUBE_SCHEDULER)
                        .hardSpread(Nodes.ZONE, "pod-template-hash")
                        .hardSpread(Nodes.HOSTNAME, "pod-template-hash")
                : app;
    }

    @Override
    public String toString() {
        return Spelling.of(this);
    }
}
