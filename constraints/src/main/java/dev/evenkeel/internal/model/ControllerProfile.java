package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Selector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds of controller whose pods can be predicted, and how they differ. */
public enum ControllerProfile {
    DEPLOYMENT("Deployment"),
    REPLICA_SET("ReplicaSet"),
    STATEFUL_SET("StatefulSet"),
    DAEMON_SET("DaemonSet");

    public static final String API_VERSIONS = "apps/v1 apps/v1beta2 apps/v1beta1 extensions/v1beta1";

    private final String apiName;

    ControllerProfile(String apiName) {
        this.apiName = apiName;
    }

    public static Optional<ControllerProfile> named(String kind) {
        return Arrays.stream(values())
                .filter(profile -> profile.apiName.equals(kind))
                .findFirst();
    }

    /** Another project's controller with one of these names keeps its API group, as in {@code StatefulSet.apps.kruise.io}. */
    public static String ownerKind(String apiVersion, String kind) {
        String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
        return group.contains(".") && named(kind).isPresent() ? kind + "." + group : kind;
    }

    /** The label that ties a pod to one of its Deployment's ReplicaSets; null if it has none, as in mid-move. */
    public static @Nullable String revisionOf(Meta pod) {
        return pod.labels().get(Pod.TEMPLATE_HASH_LABEL);
    }

    /** The pod with that label; without it, its ReplicaSet lets it go and starts another. */
    public static Pod withRevision(Pod pod, @Nullable String revision) {
        Map<String, String> labels = new HashMap<>(pod.labels());
        labels.compute(Pod.TEMPLATE_HASH_LABEL, (key, old) -> revision);
        return pod.withMeta(pod.meta().withLabels(labels));
    }

    /** Narrows a Deployment's selector to the revision of this pod. */
    public static Selector selectingRevisionOf(Meta pod, Selector selector) {
        String revision = revisionOf(pod);
        return revision == null ? selector : selector.and(Selector.of(Map.of(Pod.TEMPLATE_HASH_LABEL, revision)));
    }

    public String apiName() {
        return apiName;
    }

    /** Whether {@code spec.replicas} says how many pods it has. */
    public boolean scales() {
        return this != DAEMON_SET;
    }

    public boolean controls(ClusterObject object) {
        Meta.Owner owner = object.meta().controller();
        return owner != null && owner.kind().equals(apiName);
    }
}
