package dev.evenkeel.internal.bench.speed;

import dev.evenkeel.internal.bench.cluster.App;
import dev.evenkeel.internal.bench.cluster.LocalCluster;
import dev.evenkeel.internal.bench.cluster.Nodes;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Empty nodes in three zones, and pods that wait for a scheduler. */
record Backlog(PodProfile shape, int nodes, int pods) {
    private static final int WRITERS = 16;

    /** 500 at 5,000 nodes; always few enough for hostname anti-affinity. */
    int podsPerApp() {
        return Math.max(1, nodes / 10);
    }

    App app(int index, String schedulerName) {
        return shape.constrain(
                App.named("app-" + index).requests("100m", "500Mi").scheduler(schedulerName));
    }

    /** A new cluster that holds the backlog and has no kubelet, so that nothing else keeps its API server busy. */
    LocalCluster start(String schedulerName) {
        LocalCluster cluster = LocalCluster.start();
        cluster.kubelet().turnOff();
        List<App> apps = IntStream.range(0, Math.ceilDiv(pods, podsPerApp()))
                .mapToObj(index -> app(index, schedulerName))
                .toList();
        create(
                cluster,
                IntStream.range(0, nodes)
                        .mapToObj(n -> Nodes.node("node-%05d".formatted(n), "zone-" + n % 3, "4", "32Gi", 110)));
        if (shape != PodProfile.NO_SERVICES) {
            create(cluster, apps.stream().map(App::service));
        }
        create(
                cluster,
                IntStream.range(0, pods)
                        .mapToObj(n -> apps.get(n / podsPerApp()).pod("pod-%06d".formatted(n))));
        return cluster;
    }

    private static void create(LocalCluster cluster, Stream<? extends HasMetadata> objects) {
        try (ExecutorService writers = Executors.newFixedThreadPool(WRITERS)) {
            CompletableFuture.allOf(objects.map(object -> CompletableFuture.runAsync(
                                    () -> cluster.client().resource(object).create(), writers))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        }
    }
}
