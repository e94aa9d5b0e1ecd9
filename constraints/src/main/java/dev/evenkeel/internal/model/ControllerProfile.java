package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Selector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kinds of controller whose pods can be predicted, and how they differ. */
public enum ControllerProfile {
    DEPLOYMENT("Deployment", Pod.TEMPLATE_HASH_LABEL, Replacement.DETACH),
    REPLICA_SET("ReplicaSet", null, Replacement.NONE),
    STATEFUL_SET("StatefulSet", "controller-revision-hash", Replacement.EVICT_FIRST),
    DAEMON_SET("DaemonSet", "controller-revision-hash", Replacement.NONE),
    ARGO_ROLLOUT("Rollout", ArgoSpec.HASH_LABEL, Replacement.NONE),
    JOB("Job", null, Replacement.NONE);

    /** How a move gets the controller to start another pod. */
    public enum Replacement {
        /** The old pod loses its revision label, and serves until the new one is Ready. */
        DETACH,
        EVICT_FIRST,
        NONE
    }

    private static final Map<String, ControllerProfile> BY_API_NAME =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(ControllerProfile::apiName, kind -> kind));

    private final String apiName;
    private final @Nullable String revisionLabel;
    private final Replacement replacement;

    ControllerProfile(String apiName, @Nullable String revisionLabel, Replacement replacement) {
        this.apiName = apiName;
        this.revisionLabel = revisionLabel;
        this.replacement = replacement;
    }

    public static Optional<ControllerProfile> named(String kind) {
        return Optional.ofNullable(BY_API_NAME.get(kind));
    }

    /** Another project's controller with one of these names keeps its API group, as in {@code StatefulSet.apps.kruise.io}. */
    public static String ownerKind(String apiVersion, String kind) {
        String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
        boolean foreign = group.contains(".")
                && named(kind)
                        .filter(own -> Arrays.stream(own.apiVersions().split(" "))
                                .noneMatch(known -> known.startsWith(group + "/")))
                        .isPresent();
        return foreign ? kind + "." + group : kind;
    }

    /** The label that ties a pod to one ReplicaSet of its Deployment or Rollout; null if it has none, as in mid-move. */
    public static @Nullable String revisionOf(Meta pod) {
        return pod.labels().get(hashLabelOf(pod));
    }

    /** The key of that label. */
    public static String hashLabelOf(Meta pod) {
        return pod.labels().containsKey(ArgoSpec.HASH_LABEL) ? ArgoSpec.HASH_LABEL : Pod.TEMPLATE_HASH_LABEL;
    }

    /** What owns the ReplicaSet of a pod with such a label. */
    public static ControllerProfile behind(Meta pod) {
        return pod.labels().containsKey(ArgoSpec.HASH_LABEL) ? ARGO_ROLLOUT : DEPLOYMENT;
    }

    /** The pod with that label; without it, its ReplicaSet lets it go and starts another. */
    public static Pod withRevision(Pod pod, @Nullable String revision) {
        Map<String, String> labels = new HashMap<>(pod.labels());
        labels.compute(hashLabelOf(pod.meta()), (key, old) -> revision);
        return pod.withMeta(pod.meta().withLabels(labels));
    }

    /** Narrows a selector to the revision of this pod. */
    public static Selector selectingRevisionOf(Meta pod, Selector selector) {
        String revision = revisionOf(pod);
        return revision == null ? selector : selector.and(Selector.of(Map.of(hashLabelOf(pod), revision)));
    }

    public String apiName() {
        return apiName;
    }

    /** The current one, then older ones, with spaces between. */
    public String apiVersions() {
        return switch (this) {
            case ARGO_ROLLOUT -> "argoproj.io/v1alpha1";
            case JOB -> "batch/v1 batch/v2alpha1 extensions/v1beta1";
            default -> "apps/v1 apps/v1beta2 apps/v1beta1 extensions/v1beta1";
        };
    }

    /** The label that it adds to its template, by which its revisions are told apart. */
    public @Nullable String revisionLabel() {
        return revisionLabel;
    }

    public Replacement replacement() {
        return replacement;
    }

    /** Whether {@code spec.replicas} says how many pods it has. */
    public boolean scales() {
        return this != DAEMON_SET && this != JOB;
    }

    /** Whether it keeps a ReplicaSet for each revision. */
    public boolean ownsReplicaSets() {
        return this == DEPLOYMENT || this == ARGO_ROLLOUT;
    }

    public boolean controls(ClusterObject object) {
        Meta.Owner owner = object.meta().controller();
        return owner != null && owner.kind().equals(apiName);
    }
}
