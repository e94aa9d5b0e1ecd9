package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.List;
import java.util.Optional;

/** A {@code ReadWriteOncePod} claim serves one pod in the whole cluster. */
public final class VolumeRestrictions extends BuiltInRule {
    private static final Verdict IN_USE = Verdict.crowded(
            "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod");

    public VolumeRestrictions() {
        super(Filter.VOLUME_RESTRICTIONS, Change.PODS_ANYWHERE, Change.STORAGE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        List<Claim> exclusive = Claims.namedBy(pod, context.cluster()).stream()
                .filter(claim -> claim.accessModes().contains(Claim.READ_WRITE_ONCE_POD))
                .toList();
        return exclusive.isEmpty() ? Optional.empty() : Optional.of(new Unused(exclusive, context.cluster()));
    }

    private record Unused(List<Claim> claims, Cluster cluster) implements Exclusive {
        @Override
        public Verdict admits(NodeState node) {
            for (Claim claim : claims) {
                if (cluster.podsUsingClaim(claim.namespace(), claim.name()) > 0) {
                    return IN_USE;
                }
            }
            return Verdict.ALLOWED;
        }
    }
}
