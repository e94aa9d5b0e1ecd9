package dev.evenkeel.internal.kube;

import dev.evenkeel.api.Meta;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The kinds of object that placement reads. Nothing else is ever listed, least of all Secrets. */
public enum Kind {
    NODE("Node", "", "v1", "nodes"),
    POD("Pod", "", "v1", "pods"),
    SERVICE("Service", "", "v1", "services"),
    NAMESPACE("Namespace", "", "v1", "namespaces"),
    DEPLOYMENT("Deployment", "apps", "v1", "deployments"),
    REPLICA_SET("ReplicaSet", "apps", "v1", "replicasets"),
    STATEFUL_SET("StatefulSet", "apps", "v1", "statefulsets"),
    DAEMON_SET("DaemonSet", "apps", "v1", "daemonsets"),
    DISRUPTION_BUDGET("PodDisruptionBudget", "policy", "v1", "poddisruptionbudgets"),
    NETWORK_POLICY("NetworkPolicy", "networking.k8s.io", "v1", "networkpolicies"),
    CLAIM("PersistentVolumeClaim", "", "v1", "persistentvolumeclaims"),
    VOLUME("PersistentVolume", "", "v1", "persistentvolumes"),
    STORAGE_CLASS("StorageClass", "storage.k8s.io", "v1", "storageclasses"),
    CSI_NODE("CSINode", "storage.k8s.io", "v1", "csinodes"),
    CSI_DRIVER("CSIDriver", "storage.k8s.io", "v1", "csidrivers"),
    CSI_CAPACITY("CSIStorageCapacity", "storage.k8s.io", "v1", "csistoragecapacities"),
    VOLUME_ATTACHMENT("VolumeAttachment", "storage.k8s.io", "v1", "volumeattachments"),
    POLICY("PlacementPolicy", "evenkeel.dev", "v1alpha1", "placementpolicies");

    private static final Map<String, Kind> BY_API_NAME =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Kind::apiName, kind -> kind));

    private final String apiName;
    private final String group;
    private final String version;
    private final String plural;

    Kind(String apiName, String group, String version, String plural) {
        this.apiName = apiName;
        this.group = group;
        this.version = version;
        this.plural = plural;
    }

    public static Optional<Kind> named(String apiName) {
        return Optional.ofNullable(BY_API_NAME.get(apiName));
    }

    public String apiName() {
        return apiName;
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** The name that kubectl and RBAC errors use, such as {@code deployments.apps}. */
    public String resource() {
        return group.isEmpty() ? plural : plural + "." + group;
    }

    /** The API path of one object. */
    public String path(Meta object) {
        String scope = object.namespace().isEmpty() ? "" : "/namespaces/" + object.namespace();
        return root() + scope + "/" + plural + "/" + object.name();
    }

    String listPath() {
        return root() + "/" + plural;
    }

    String group() {
        return group;
    }

    String version() {
        return version;
    }

    String plural() {
        return plural;
    }

    /** Whether there is nothing to say about a cluster without this kind. */
    boolean essential() {
        return this == NODE || this == POD || this == SERVICE;
    }

    /** Finished pods hold nothing, and a cluster that runs Jobs has many. */
    String fieldSelector() {
        return this == POD ? "status.phase!=Succeeded,status.phase!=Failed" : "";
    }

    private String root() {
        return (group.isEmpty() ? "/api/" : "/apis/") + apiVersion();
    }
}
