package dev.evenkeel.internal.bench.parity;

import static dev.evenkeel.internal.bench.parity.Dice.map;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object to create, and what is to become of it.
 *
 * @param status written after the object is created, since the API server drops it; null for none
 * @param terminating whether to delete it then, which leaves it waiting for its finalizers or grace period
 */
record Draft(
        Type type,
        String namespace,
        String name,
        Map<String, Object> body,
        @Nullable Map<String, Object> status,
        boolean terminating) {

    /** The kinds of object in a random cluster. */
    enum Type {
        NAMESPACE("Namespace", "v1", "namespaces"),
        PRIORITY_CLASS("PriorityClass", "scheduling.k8s.io/v1", "priorityclasses"),
        RUNTIME_CLASS("RuntimeClass", "node.k8s.io/v1", "runtimeclasses"),
        ROLE("ClusterRole", "rbac.authorization.k8s.io/v1", "clusterroles"),
        ROLE_BINDING("ClusterRoleBinding", "rbac.authorization.k8s.io/v1", "clusterrolebindings"),
        NODE("Node", "v1", "nodes"),
        POD("Pod", "v1", "pods"),
        BUDGET("PodDisruptionBudget", "policy/v1", "poddisruptionbudgets"),
        CLAIM("PersistentVolumeClaim", "v1", "persistentvolumeclaims"),
        VOLUME("PersistentVolume", "v1", "persistentvolumes"),
        STORAGE_CLASS("StorageClass", "storage.k8s.io/v1", "storageclasses"),
        CSI_NODE("CSINode", "storage.k8s.io/v1", "csinodes"),
        CSI_DRIVER("CSIDriver", "storage.k8s.io/v1", "csidrivers"),
        CAPACITY("CSIStorageCapacity", "storage.k8s.io/v1", "csistoragecapacities"),
        ATTACHMENT("VolumeAttachment", "storage.k8s.io/v1", "volumeattachments");

        final String kind;
        final String apiVersion;
        private final String plural;

        Type(String kind, String apiVersion, String plural) {
            this.kind = kind;
            this.apiVersion = apiVersion;
            this.plural = plural;
        }

        /** The collection's path; for every namespace, or none, if the namespace is empty. */
        String path(String namespace) {
            return (apiVersion.equals("v1") ? "/api/" : "/apis/") + apiVersion
                    + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + plural;
        }

        /** The metadata needs no name, and the fields are keys and values in turn. */
        Draft draft(String namespace, String name, Map<String, Object> metadata, @Nullable Object... fields) {
            Map<String, Object> named = new LinkedHashMap<>(metadata);
            named.put("name", name);
            Map<String, Object> body = map("apiVersion", apiVersion, "kind", kind, "metadata", named);
            body.putAll(map(fields));
            return new Draft(this, namespace, name, body, null, false);
        }
    }

    Draft withStatus(Map<String, Object> status) {
        return new Draft(type, namespace, name, body, status, terminating);
    }

    Draft terminatingIf(boolean terminating) {
        return new Draft(type, namespace, name, body, status, terminating);
    }
}
