package dev.evenkeel.internal.model;

import dev.evenkeel.api.Claim;
import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Selector;
import java.util.Map;

/**
 * A Deployment, ReplicaSet, StatefulSet or DaemonSet.
 *
 * @param replicas {@code spec.replicas}; 0 for a DaemonSet
 * @param template a pod as the controller would create it, named after the controller
 * @param rollingOut whether the status shows an unobserved change or pods of an older revision
 */
public record Controller(
        Meta meta,
        ControllerProfile kind,
        int replicas,
        Selector selector,
        Pod template,
        Strategy strategy,
        int minReadySeconds,
        boolean rollingOut,
        Instances instances)
        implements ClusterObject {

    /** A controller whose pods differ only in name. */
    public Controller(
            Meta meta,
            ControllerProfile kind,
            int replicas,
            Selector selector,
            Pod template,
            Strategy strategy,
            int minReadySeconds,
            boolean rollingOut) {
        this(meta, kind, replicas, selector, template, strategy, minReadySeconds, rollingOut, Instances.ALIKE);
    }

    public static final String REVISION_ANNOTATION = "deployment.kubernetes.io/revision";

    /** How pods are replaced. Percentages are resolved against {@code replicas} as the Deployment controller does. */
    public record Strategy(boolean recreate, int maxSurge, int maxUnavailable, int progressDeadlineSeconds) {
        public static final int DEFAULT_DEADLINE_SECONDS = 600;
        public static final Strategy NONE = new Strategy(false, 0, 0);

        public Strategy(boolean recreate, int maxSurge, int maxUnavailable) {
            this(recreate, maxSurge, maxUnavailable, DEFAULT_DEADLINE_SECONDS);
        }
    }

    /**
     * What each pod gets for itself.
     *
     * @param firstOrdinal the number of a StatefulSet's first pod
     * @param claims by the claim name in the template's volumes, the claim to copy for each pod, named after its volume
     */
    public record Instances(int firstOrdinal, Map<String, Claim> claims) {
        public static final Instances ALIKE = new Instances(0, Map.of());

        public Instances {
            claims = Map.copyOf(claims);
        }
    }

    public Controller withMeta(Meta meta) {
        return new Controller(
                meta, kind, replicas, selector, template, strategy, minReadySeconds, rollingOut, instances);
    }

    /** The strategy stays as it was resolved. */
    public Controller withReplicas(int replicas) {
        return new Controller(
                meta, kind, replicas, selector, template, strategy, minReadySeconds, rollingOut, instances);
    }

    public Controller withRollingOut(boolean rollingOut) {
        return new Controller(
                meta, kind, replicas, selector, template, strategy, minReadySeconds, rollingOut, instances);
    }

    /** The number that a Deployment and its ReplicaSets carry; 0 without one. */
    public long revision() {
        try {
            return Long.parseLong(annotations().getOrDefault(REVISION_ANNOTATION, "0"));
        } catch (NumberFormatException edited) {
            return 0;
        }
    }

    public Meta.Owner asOwner() {
        return new Meta.Owner(kind.apiName(), name(), meta.uid());
    }
}
