package dev.evenkeel.internal.cli;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that the long-running commands share. */
final class DaemonOptions {
    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Mixin
    PolicyOptions policies = new PolicyOptions();

    @Mixin
    WebhookOptions webhook = new WebhookOptions();

    @Mixin
    PrometheusOptions prometheus = new PrometheusOptions();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where to answer HTTP. Default: 127.0.0.1:8080.")
    InetSocketAddress listen = InetSocketAddress.createUnresolved("127.0.0.1", 8080);

    @Option(
            names = "--leader-elect",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Write only while holding a Lease, so that several replicas can run. Default: true.")
    boolean leaderElect = true;

    @Option(
            names = "--leader-elect-resource-name",
            paramLabel = "NAME",
            description = "The Lease's name. Default: the scheduler's name, evenkeel-steer or evenkeel-extender.")
    @Nullable
    String leaseName;

    @Option(
            names = "--leader-elect-resource-namespace",
            paramLabel = "NAMESPACE",
            description = "The Lease's namespace. Default: the pod's own, else kube-system.")
    @Nullable
    String leaseNamespace;

    @Option(
            names = "--leader-elect-lease-duration",
            paramLabel = "TIME",
            description = "How long a standby waits for a silent leader. Default: 15s.")
    Duration leaseDuration = Duration.ofSeconds(15);

    @Option(
            names = "--leader-elect-renew-deadline",
            paramLabel = "TIME",
            description = "How long after its last renewal a leader stops writing. Default: 10s.")
    Duration renewDeadline = Duration.ofSeconds(10);

    @Option(
            names = "--leader-elect-retry-period",
            paramLabel = "TIME",
            description = "How often the Lease is renewed or asked for. Default: 2s.")
    Duration retryPeriod = Duration.ofSeconds(2);

    @Option(
            names = "--watch-tolerance",
            paramLabel = "TIME",
            description = "How long a watch may be down before /healthz fails. Default: 2m.")
    Duration watchTolerance = Duration.ofMinutes(2);

    @Option(
            names = "--max-moving-workloads",
            paramLabel = "N",
            description = "How many workloads the rebalancer may move at once. Default: 3.")
    int maxMovingWorkloads = 3;

    void validate() {
        Failure.require(maxMovingWorkloads >= 1, "--max-moving-workloads must be at least 1");
        Failure.require(
                retryPeriod.isPositive()
                        && retryPeriod.compareTo(renewDeadline) < 0
                        && renewDeadline.compareTo(leaseDuration) < 0,
                "--leader-elect-retry-period must be above zero and below --leader-elect-renew-deadline,"
                        + " which must be below --leader-elect-lease-duration");
        Failure.require(watchTolerance.toSeconds() >= 1, "--watch-tolerance must be at least 1s");
        requireName("--leader-elect-resource-name", leaseName);
        requireName("--leader-elect-resource-namespace", leaseNamespace);
    }

    static void requireName(String option, @Nullable String name) {
        Failure.require(
                name == null || name.matches("[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?"),
                option + ": \"" + name + "\" is not a name of up to 63 lower-case letters, digits, '-' and '.'");
    }

    static void requireReadable(String option, @Nullable Path file) {
        Failure.require(
                file == null || (Files.isRegularFile(file) && Files.isReadable(file)),
                option + ": cannot read " + file);
    }
}
