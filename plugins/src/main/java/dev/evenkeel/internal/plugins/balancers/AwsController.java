package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.Taint;
import java.util.Map;

/**
 * What makes target groups and fills them. After kubernetes-sigs/aws-load-balancer-controller, {@code
 * pkg/backend/endpoint_utils.go} and {@code pkg/inject/pod_readiness}. Auto Mode's source is not public.
 */
enum AwsController {
    OPEN_SOURCE("elbv2.k8s.aws"),
    AUTO_MODE("eks.amazonaws.com");

    /** A pod leaves by deregistration, however quick its health check is. AWS does not say how long that takes. */
    static final int REGISTRATION_SECONDS = 30;

    private static final String COMPUTE_TYPE = "eks.amazonaws.com/compute-type";

    private final String injectionLabel;

    AwsController(String group) {
        injectionLabel = group + "/pod-readiness-gate-inject";
    }

    /** For an object that does not say whose it is. */
    static AwsController ofNodes(Exposure service) {
        return !service.nodes().isEmpty()
                        && service.nodes().stream()
                                .allMatch(node -> "auto".equals(node.labels().get(COMPUTE_TYPE)))
                ? AUTO_MODE
                : OPEN_SOURCE;
    }

    boolean injectsGates(Exposure service) {
        return "enabled".equals(service.namespaceLabels().get(injectionLabel));
    }

    /** @param measured follows the assumed timings, and may be empty */
    void targetPods(Exposure service, AwsHealthCheck check, String measured, Balancing.Builder balancing) {
        int fall = Math.max(REGISTRATION_SECONDS, check.fallSeconds());
        // A name from a file has not been through the API server's checks, and this command is meant to be pasted.
        String namespace = service.namespace().matches("[a-z0-9][a-z0-9-]*") ? service.namespace() : "NAMESPACE";
        balancing
                .targetsPods()
                .timings(Math.max(REGISTRATION_SECONDS, check.riseSeconds()), fall)
                .assumption("AWS deregisters a pod within " + fall + " s" + measured)
                .readinessGate(
                        AwsBindings.GATE,
                        injectsGates(service),
                        "Run `kubectl label namespace " + namespace + " " + injectionLabel + "=enabled`.");
    }

    /** @param setting what the selector comes from */
    void targetNodes(Selector selector, String setting, AwsHealthCheck check, Balancing.Builder balancing) {
        balancing.everyNode().timings(check.riseSeconds(), check.fallSeconds());
        Exclusions.add(balancing, Exclusions.EXCLUDE, Exclusions.ALPHA_EXCLUDE, Exclusions.MASTER);
        Exclusions.add(balancing, Map.entry(COMPUTE_TYPE, "fargate"));
        balancing.exclusion(node -> node.taints().stream().anyMatch(AwsController::marksRemoval), "are being removed");
        if (!selector.equals(Selector.EVERYTHING)) {
            balancing.exclusion(
                    node -> !selector.matches(node.labels()), "do not match " + selector + " of " + setting);
        }
        if (this == AUTO_MODE) {
            balancing.assumption("Auto Mode chooses and checks nodes as the AWS Load Balancer Controller does");
        }
    }

    private static boolean marksRemoval(Taint taint) {
        return taint.key().equals("ToBeDeletedByClusterAutoscaler")
                || (taint.key().equals("karpenter.sh/disrupted") && taint.effect() == Taint.Effect.NO_SCHEDULE);
    }
}
