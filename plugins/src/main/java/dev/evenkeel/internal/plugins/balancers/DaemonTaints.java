package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Node;
import dev.evenkeel.api.Taint;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The taints that keep a balancer's own DaemonSet off a node. */
final class DaemonTaints {
    /** A DaemonSet's pods tolerate a node's conditions, and are already there when an autoscaler marks it. */
    private static final Pattern PASSING = Pattern.compile(
            "node\\.(cloudprovider\\.)?kubernetes\\.io/.*|ToBeDeletedByClusterAutoscaler|karpenter\\.sh/.*");

    private static final Pattern CONTROL_PLANE = Pattern.compile("node-role\\.kubernetes\\.io/(master|control-plane)");

    private DaemonTaints() {}

    /** Those that bar a pod which tolerates only the control plane's NoSchedule. */
    static Stream<Taint> on(Node node) {
        return node.taints().stream()
                .filter(taint -> taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE)
                .filter(taint -> !PASSING.matcher(taint.key()).matches())
                .filter(taint -> taint.effect() == Taint.Effect.NO_EXECUTE
                        || !CONTROL_PLANE.matcher(taint.key()).matches());
    }
}
