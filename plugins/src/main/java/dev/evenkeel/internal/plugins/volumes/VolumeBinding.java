package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Action;
import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodVolume;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.api.Volume;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The node must reach the pod's bound volumes, and each waiting claim must be able to get one there: an existing volume
 * if one fits, else a new one. The pod is bound only once all of its claims are.
 */
public final class VolumeBinding extends BuiltInRule {
    private static final Verdict VOLUME_GONE =
            Verdict.refused("node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)");
    private static final Verdict UNREACHABLE = Verdict.refused("node(s) didn't match PersistentVolume's node affinity");
    private static final Verdict NO_VOLUME =
            Verdict.refused("node(s) didn't find available persistent volumes to bind");
    private static final Verdict NO_SPACE = Verdict.refused("node(s) did not have enough free storage");

    public VolumeBinding() {
        super(Filter.VOLUME_BINDING, Change.STORAGE, Change.PODS_ANYWHERE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        long mounts = Claims.mountedBy(pod)
                .map(PodVolume.Claimed::claimName)
                .distinct()
                .count();
        if (mounts == 0) {
            return Optional.empty();
        }
        Cluster cluster = context.cluster();
        List<Claim> claims = Claims.of(pod, cluster);
        List<Claim> boundClaims = claims.stream().filter(Claim::bound).toList();
        List<Volume> bound = boundClaims.stream()
                .flatMap(claim -> Claims.volumeOf(claim, cluster).stream())
                .toList();
        List<WaitingClaim> waiting = claims.stream()
                .filter(claim -> Claims.waitsForConsumer(claim, cluster))
                .sorted(Comparator.comparingLong(Claim::requestBytes))
                .map(claim -> new WaitingClaim(claim, cluster))
                .toList();
        return Optional.of(new Bindable(
                bound,
                bound.size() < boundClaims.size(),
                waiting,
                new PlannedVolumes(cluster, claims),
                bound.size() == mounts));
    }

    /** The waiting claims are smallest first, so that a small one does not take the only large volume. */
    private record Bindable(
            List<Volume> bound,
            boolean volumeGone,
            List<WaitingClaim> waiting,
            PlannedVolumes planned,
            boolean allBound)
            implements Check {
        @Override
        public Verdict admits(NodeState state) {
            Node node = state.node();
            return both(admitsBound(node), waiting.isEmpty() ? Verdict.ALLOWED : admitsWaiting(node));
        }

        private Verdict admitsBound(Node node) {
            for (Volume volume : bound) {
                if (!Claims.reachable(volume, node)) {
                    return UNREACHABLE;
                }
            }
            return volumeGone ? VOLUME_GONE : Verdict.ALLOWED;
        }

        private Verdict admitsWaiting(Node node) {
            if (waiting.stream().anyMatch(claim -> claim.pinnedElsewhere(node))) {
                return NO_VOLUME;
            }
            Map<WaitingClaim, Volume> matches = matches(node);
            for (WaitingClaim claim : waiting) {
                if (matches.containsKey(claim)) {
                    continue;
                }
                if (!claim.provisionable(node)) {
                    return NO_VOLUME;
                }
                if (!claim.findsSpace(node)) {
                    return NO_SPACE;
                }
            }
            return Verdict.ALLOWED;
        }

        @Override
        public List<Action> beforeBinding(NodeState state) {
            Map<WaitingClaim, Volume> matches = matches(state.node());
            List<Action> actions = new ArrayList<>();
            for (WaitingClaim claim : waiting) {
                Volume match = matches.get(claim);
                (match == null ? claim.provision(state.node()) : claim.take(match)).ifPresent(actions::add);
            }
            return actions;
        }

        /** A provisioner may put the volume somewhere else than it was asked to, so its affinity is checked again. */
        @Override
        public boolean readyToBind(NodeState node) {
            return allBound && admits(node).allowed();
        }

        private Map<WaitingClaim, Volume> matches(Node node) {
            Map<WaitingClaim, Volume> matches = new HashMap<>();
            for (WaitingClaim claim : waiting) {
                Set<String> others = claim.competesForVolumes() ? planned.names() : Set.of();
                claim.match(
                                node,
                                name -> others.contains(name)
                                        || matches.values().stream()
                                                .anyMatch(own -> own.name().equals(name)))
                        .ifPresent(volume -> matches.put(claim, volume));
            }
            return matches;
        }
    }
}
