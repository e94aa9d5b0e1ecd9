package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Selector;

/**
 * A Deployment, ReplicaSet, StatefulSet or DaemonSet.
 *
 * @param replicas {@code spec.replicas}; 0 for a DaemonSet
 * @param template a pod as the controller would create it, named after the controller
 * @param rollingOut whether the status shows an unobserved change or pods of an older revision
 */
public record Controller(
        Meta meta,
        Kind kind,
        int replicas,
        Selector selector,
        Pod template,
        Strategy strategy,
        int minReadySeconds,
        boolean rollingOut)
        implements ClusterObject {

    /** The kinds of controller whose pods can be predicted. */
    public enum Kind {
        DEPLOYMENT("Deployment"),
        REPLICA_SET("ReplicaSet"),
        STATEFUL_SET("StatefulSet"),
        DAEMON_SET("DaemonSet");

        private final String apiName;

        Kind(String apiName) {
            this.apiName = apiName;
        }

        public String apiName() {
            return apiName;
        }
    }

    /** How pods are replaced. Percentages are resolved against {@code replicas} as the Deployment controller does. */
    public record Strategy(boolean recreate, int maxSurge, int maxUnavailable) {
        public static final Strategy NONE = new Strategy(false, 0, 0);
    }

    public Meta.Owner asOwner() {
        return new Meta.Owner(kind.apiName(), name(), meta.uid());
    }
}
