package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodVolume;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.Optional;

/** Each of the pod's claims must exist, and be bound or waiting for the pod. */
public final class VolumeClaims extends BuiltInRule {
    public VolumeClaims() {
        super(Filter.VOLUME_CLAIMS, Change.STORAGE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        return Claims.mountedBy(pod)
                .flatMap(mount -> obstacle(mount, pod, context.cluster()).stream())
                .findFirst()
                .flatMap(reason -> everywhere(Verdict.refused(reason)));
    }

    private static Optional<String> obstacle(PodVolume.Claimed mount, Pod pod, Cluster cluster) {
        String named = "persistentvolumeclaim \"" + mount.claimName() + "\"";
        String ownerUid = mount.ownerUid();
        Claim claim =
                cluster.find(Claim.class, pod.namespace(), mount.claimName()).orElse(null);
        if (claim == null) {
            return Optional.of(
                    ownerUid == null
                            ? named + " not found"
                            : "waiting for ephemeral volume controller to create the " + named);
        }
        if (claim.lost()) {
            return Optional.of(named + " bound to non-existent persistentvolume \"" + claim.volumeName() + "\"");
        }
        if (claim.meta().deleting()) {
            return Optional.of(named + " is being deleted");
        }
        Meta.Owner owner = claim.meta().controller();
        if (ownerUid != null && (owner == null || !owner.uid().equals(ownerUid))) {
            return Optional.of("PVC " + claim.meta().key() + " was not created for the pod (pod is not owner)");
        }
        return claim.bound() || Claims.waitsForConsumer(claim, cluster)
                ? Optional.empty()
                : Optional.of("pod has unbound immediate PersistentVolumeClaims");
    }
}
