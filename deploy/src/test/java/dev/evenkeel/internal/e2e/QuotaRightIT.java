package dev.evenkeel.internal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.internal.bench.cluster.App;
import dev.evenkeel.internal.bench.cluster.ChartAccount;
import dev.evenkeel.internal.bench.cluster.Command;
import dev.evenkeel.internal.bench.cluster.EvenkeelProcess;
import dev.evenkeel.internal.bench.cluster.Kubeconfig;
import dev.evenkeel.internal.bench.cluster.LocalCluster;
import dev.evenkeel.internal.bench.cluster.Nodes;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import org.junit.jupiter.api.Test;

/** An image may be upgraded under the RBAC of a release that did not read quotas. */
@WithCluster
class QuotaRightIT {
    @Test
    void itRunsWithoutTheRightAndTakesItUpWhenItIsGranted(LocalCluster cluster) {
        Kubeconfig account = ChartAccount.scheduler(cluster);
        ClusterRole role =
                cluster.client().rbac().clusterRoles().withName("evenkeel").require();
        role.getRules().forEach(rule -> rule.getResources().remove("resourcequotas"));
        cluster.client().resource(role).update();
        cluster.create(Nodes.node("a1", "a"), App.named("web").pod("first"));

        EvenkeelProcess evenkeel =
                EvenkeelProcess.start(cluster, account, "serve").awaitReady();
        Command audit =
                EvenkeelProcess.run("audit", "--kubeconfig", account.file().toString(), "-o", "json");

        assertThat(Serving.awaitBound(cluster, "first")).isEqualTo("a1");
        assertThat(evenkeel.status("/healthz")).isEqualTo(200);
        assertThat(audit.out()).contains("no permission to list resourcequotas");

        ChartAccount.scheduler(cluster);

        evenkeel.await("quotas are watched", () -> evenkeel.log().contains("Watching resourcequotas"));
        assertThat(evenkeel.log().lines().filter(line -> line.contains("resourcequotas")))
                .satisfiesExactly(
                        first -> assertThat(first).contains("No permission to list and watch"),
                        second -> assertThat(second).contains("Watching"));
    }
}
