package dev.evenkeel.internal.decode;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.internal.json.JsonField;
import dev.evenkeel.internal.policy.PolicyParser;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A kind of object that Evenkeel reads.
 *
 * @param apiVersions the current one, then older ones that have the same fields
 */
public record Kind(String name, boolean namespaced, List<String> apiVersions, Reader reader) {
    private static final String APPS = "apps/v1 apps/v1beta2 apps/v1beta1 extensions/v1beta1";
    private static final String STORAGE = "storage.k8s.io/v1 storage.k8s.io/v1beta1";

    private static final Map<String, Kind> BY_NAME = Stream.of(
                    clusterWide("Node", "v1", NodeDecoder::node),
                    clusterWide("Namespace", "v1", NodeDecoder::namespace),
                    namespaced("Pod", "v1", PodDecoder::pod),
                    namespaced("Service", "v1", NetworkDecoder::service),
                    namespaced("Deployment", APPS, ControllerDecoder::deployment),
                    namespaced("ReplicaSet", APPS, ControllerDecoder::replicaSet),
                    namespaced("StatefulSet", APPS, ControllerDecoder::statefulSet),
                    namespaced("DaemonSet", APPS, ControllerDecoder::daemonSet),
                    namespaced("PodDisruptionBudget", "policy/v1 policy/v1beta1", ControllerDecoder::budget),
                    namespaced("NetworkPolicy", "networking.k8s.io/v1 extensions/v1beta1", NetworkDecoder::policy),
                    namespaced("PersistentVolumeClaim", "v1", StorageDecoder::claim),
                    clusterWide("PersistentVolume", "v1", StorageDecoder::volume),
                    clusterWide("StorageClass", STORAGE, StorageDecoder::storageClass),
                    clusterWide("CSINode", STORAGE, StorageDecoder::csiNode),
                    clusterWide("CSIDriver", STORAGE, StorageDecoder::csiDriver),
                    namespaced("CSIStorageCapacity", STORAGE, StorageDecoder::capacity),
                    clusterWide("VolumeAttachment", STORAGE, StorageDecoder::attachment),
                    namespaced(PolicyParser.KIND, PolicyParser.API_VERSION, PolicyParser::parse))
            .collect(Collectors.toUnmodifiableMap(Kind::name, kind -> kind));

    /** Reads all of an object but its metadata. */
    @FunctionalInterface
    public interface Reader {
        ClusterObject read(JsonField object, Meta meta);
    }

    public static Optional<Kind> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public static Collection<Kind> all() {
        return BY_NAME.values();
    }

    /** The plural in lower case, as URLs and kubectl have it. */
    public String resource() {
        return (name.toLowerCase(Locale.ROOT) + "s").replaceFirst("ys$", "ies").replaceFirst("sss$", "sses");
    }

    private static Kind namespaced(String name, String apiVersions, Reader reader) {
        return new Kind(name, true, List.of(apiVersions.split(" ")), reader);
    }

    private static Kind clusterWide(String name, String apiVersions, Reader reader) {
        return new Kind(name, false, List.of(apiVersions.split(" ")), reader);
    }
}
