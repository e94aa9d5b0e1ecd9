package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Node;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * The existing volumes that other pods' claims will take. A plan places many pods before any claim is bound, and
 * without this they would all count on the same volume.
 */
final class PlannedVolumes {
    private final Cluster cluster;
    private final List<Claim> ownClaims;
    private final Map<Claim, WaitingClaim> rivals = new HashMap<>();
    private List<Cluster.PlannedMount> mountsSeen = List.of();
    private Set<String> names = Set.of();

    PlannedVolumes(Cluster cluster, List<Claim> ownClaims) {
        this.cluster = cluster;
        this.ownClaims = ownClaims;
    }

    Set<String> names() {
        if (!mountsSeen.equals(cluster.plannedMounts())) {
            mountsSeen = List.copyOf(cluster.plannedMounts());
            names = match();
        }
        return names;
    }

    private Set<String> match() {
        // In a fixed order, so that the outcome does not depend on the order in which the pods were placed.
        SortedMap<Claim, Node> planned = new TreeMap<>(Comparator.comparingLong(Claim::requestBytes)
                .thenComparing(claim -> claim.meta().key()));
        for (Cluster.PlannedMount mount : mountsSeen) {
            cluster.find(Claim.class, mount.namespace(), mount.claimName())
                    .filter(claim -> !ownClaims.contains(claim) && Claims.waitsForConsumer(claim, cluster))
                    .ifPresent(claim -> planned.merge(
                            claim, mount.node().node(), BinaryOperator.minBy(Comparator.comparing(Node::name))));
        }
        Set<String> taken = new HashSet<>();
        planned.forEach((claim, node) -> rivals.computeIfAbsent(claim, unused -> new WaitingClaim(claim, cluster))
                .match(node, taken::contains)
                .ifPresent(volume -> taken.add(volume.name())));
        return taken;
    }
}
