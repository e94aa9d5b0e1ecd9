package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;

/** A target group's or a Classic Load Balancer's health check. The bounds are those of AWS's API. */
record AwsHealthCheck(int intervalSeconds, int healthyThreshold, int unhealthyThreshold) {

    /** These defaults, overridden by a Service's annotations. */
    AwsHealthCheck configuredBy(Settings settings) {
        settings.harmless(
                "healthcheck-timeout",
                "healthcheck-path",
                "healthcheck-port",
                "healthcheck-protocol",
                "healthcheck-success-codes");
        return configuredBy(
                settings, "healthcheck-interval", "healthcheck-healthy-threshold", "healthcheck-unhealthy-threshold");
    }

    AwsHealthCheck configuredBy(Settings settings, String interval, String healthy, String unhealthy) {
        return new AwsHealthCheck(
                settings.number(interval, intervalSeconds, 5, 300),
                settings.number(healthy, healthyThreshold, 2, 10),
                settings.number(unhealthy, unhealthyThreshold, 2, 10));
    }

    int riseSeconds() {
        return intervalSeconds * healthyThreshold;
    }

    int fallSeconds() {
        return intervalSeconds * unhealthyThreshold;
    }

    static boolean isHealthCheckNodePort(String port, Exposure service) {
        return !port.isEmpty()
                && port.equals(service.spec().get("healthCheckNodePort").text());
    }

    /**
     * Only an HTTP check of the healthCheckNodePort, which is the default, fails while a node's last pod still serves.
     * On any other port kube-proxy forwards to a terminating pod for as long as that pod answers.
     */
    static void warnIfDiverted(Exposure service, Settings settings, Balancing.Builder balancing) {
        if (!service.local()) {
            return;
        }
        String port = settings.text("healthcheck-port");
        String protocol = settings.text("healthcheck-protocol");
        if (!port.isEmpty() && !isHealthCheckNodePort(port, service)) {
            balancing.unwarned(
                    "The balancer checks a port other than the healthCheckNodePort, so it gets no warning of a pod's end.",
                    "Remove the annotations " + settings.key("healthcheck-port") + " and "
                            + settings.key("healthcheck-protocol") + ".");
        } else if (protocol.equalsIgnoreCase("tcp")) {
            String fix = "Remove the annotation " + settings.key("healthcheck-protocol") + ".";
            balancing
                    .unwarned(
                            "A TCP check of the healthCheckNodePort always passes, so the balancer gets no warning of a pod's end.",
                            fix)
                    .caveat(
                            "A TCP check of the healthCheckNodePort passes on nodes without a pod too, and these drop what they are sent.",
                            fix)
                    .assumption("every node that the balancer targets holds a pod");
        } else if (!protocol.isEmpty() && !protocol.equalsIgnoreCase("http")) {
            settings.notUnderstood("healthcheck-protocol", protocol);
        }
    }
}
