package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeTerm;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodVolume;
import dev.evenkeel.api.StorageClass;
import dev.evenkeel.api.Volume;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a pod's claims and their volumes. What is missing is left out here; {@link VolumeClaims} refuses for it. */
final class Claims {
    private Claims() {}

    static Stream<PodVolume.Claimed> mountedBy(Pod pod) {
        return pod.spec().volumes().stream()
                .filter(PodVolume.Claimed.class::isInstance)
                .map(PodVolume.Claimed.class::cast);
    }

    static List<Claim> of(Pod pod, Cluster cluster) {
        return find(mountedBy(pod), pod, cluster);
    }

    /** Leaves out generic ephemeral volumes, as two of kube-scheduler's filters do. */
    static List<Claim> namedBy(Pod pod, Cluster cluster) {
        return find(mountedBy(pod).filter(mount -> mount.ownerUid() == null), pod, cluster);
    }

    static Optional<Volume> volumeOf(Claim claim, Cluster cluster) {
        return Optional.ofNullable(claim.volumeName()).flatMap(name -> cluster.find(Volume.class, "", name));
    }

    static Optional<StorageClass> classOf(Claim claim, Cluster cluster) {
        return cluster.find(StorageClass.class, "", claim.storageClass());
    }

    /** Whether it is for the scheduler, not the volume controller, to make the first move. */
    static boolean waitsForConsumer(Claim claim, Cluster cluster) {
        return claim.volumeName() == null
                && classOf(claim, cluster)
                        .filter(StorageClass::waitsForConsumer)
                        .isPresent();
    }

    /** Only labels are compared: Kubernetes ignores {@code matchFields} in a volume's node affinity. */
    static boolean reachable(Volume volume, Node node) {
        List<NodeTerm> terms = volume.nodeTerms();
        if (terms == null) {
            return true;
        }
        for (NodeTerm term : terms) {
            boolean empty = term.labels().requirements().isEmpty()
                    && term.fields().requirements().isEmpty();
            if (!empty && term.labels().matches(node.labels())) {
                return true;
            }
        }
        return false;
    }

    private static List<Claim> find(Stream<PodVolume.Claimed> mounts, Pod pod, Cluster cluster) {
        return mounts.map(PodVolume.Claimed::claimName)
                .distinct()
                .flatMap(name -> cluster.find(Claim.class, pod.namespace(), name).stream())
                .toList();
    }
}
