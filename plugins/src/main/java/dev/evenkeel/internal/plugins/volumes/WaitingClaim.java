package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Action;
import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.CsiDriver;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Selector;
import dev.evenkeel.api.StorageCapacity;
import dev.evenkeel.api.StorageClass;
import dev.evenkeel.api.Volume;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An unbound {@code WaitForFirstConsumer} claim, with the ways in which it could get a volume. */
final class WaitingClaim {
    private static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";

    private final Claim claim;
    private final StorageClass storageClass;
    private final @Nullable String selectedNode;
    private final @Nullable Volume promised;

    /** Smallest first. */
    private final List<Volume> candidates;

    /** Where the volume would find space; null if the driver does not say. */
    private final @Nullable List<Selector> roomyTopologies;

    WaitingClaim(Claim claim, Cluster cluster) {
        this.claim = claim;
        storageClass = Claims.classOf(claim, cluster).orElseThrow();
        selectedNode = claim.annotations().get(Claim.SELECTED_NODE_ANNOTATION);
        List<Volume> fitting = selectedNode != null
                ? List.of()
                : cluster.all(Volume.class).stream()
                        .filter(volume -> fits(volume, claim))
                        .toList();
        promised = fitting.stream()
                .filter(volume -> volume.claimRef() != null && volume.claimRef().names(claim))
                .findFirst()
                .orElse(null);
        candidates = fitting.stream()
                .filter(volume -> volume.claimRef() == null && volume.available())
                .filter(volume -> claim.selector().matches(volume.labels())
                        && volume.accessModes().containsAll(claim.accessModes()))
                .sorted(Comparator.comparingLong(Volume::capacityBytes))
                .toList();
        boolean publishesCapacity = cluster.find(CsiDriver.class, "", storageClass.provisioner())
                .filter(CsiDriver::publishesCapacity)
                .isPresent();
        roomyTopologies = publishesCapacity ? roomyTopologies(claim, cluster) : null;
    }

    private static boolean fits(Volume volume, Claim claim) {
        return volume.storageClass().equals(claim.storageClass())
                && volume.capacityBytes() >= claim.requestBytes()
                && volume.block() == claim.block()
                && volume.attributesClass().equals(claim.attributesClass())
                && !volume.meta().deleting();
    }

    private static List<Selector> roomyTopologies(Claim claim, Cluster cluster) {
        return cluster.all(StorageCapacity.class).stream()
                .filter(capacity -> capacity.storageClass().equals(claim.storageClass())
                        && capacity.largestVolumeBytes() >= claim.requestBytes())
                .map(StorageCapacity::nodes)
                .toList();
    }

    /** Whether provisioning has already been started for another node. */
    boolean pinnedElsewhere(Node node) {
        return selectedNode != null && !selectedNode.equals(node.name());
    }

    /** The existing volume that the claim would take on the node, other than those whose names are taken. */
    Optional<Volume> match(Node node, Predicate<String> taken) {
        if (promised != null) {
            return Optional.of(promised).filter(volume -> Claims.reachable(volume, node));
        }
        return candidates.stream()
                .filter(volume -> !taken.test(volume.name()) && Claims.reachable(volume, node))
                .findFirst();
    }

    boolean competesForVolumes() {
        return promised == null && !candidates.isEmpty();
    }

    boolean provisionable(Node node) {
        return !storageClass.provisioner().equals(StorageClass.NO_PROVISIONER)
                && (storageClass.allowedTopologies().isEmpty() || anyMatches(storageClass.allowedTopologies(), node));
    }

    boolean findsSpace(Node node) {
        return roomyTopologies == null || anyMatches(roomyTopologies, node);
    }

    /** Promises the volume to the claim; the volume controller completes the binding. */
    Optional<Action> take(Volume volume) {
        if (volume.claimRef() != null) {
            return Optional.empty();
        }
        Map<String, String> claimRef = Map.of(
                "apiVersion", "v1",
                "kind", "PersistentVolumeClaim",
                "namespace", claim.namespace(),
                "name", claim.name(),
                "uid", claim.meta().uid());
        return Optional.of(new Action(
                "/api/v1/persistentvolumes/" + volume.name(),
                Map.of(
                        "metadata",
                        metadataPatch(volume, BOUND_BY_CONTROLLER, "yes"),
                        "spec",
                        Map.of("claimRef", claimRef)),
                volume.withMeta(annotated(volume, BOUND_BY_CONTROLLER, "yes"))
                        .withClaimRef(new Volume.ClaimRef(
                                claim.namespace(), claim.name(), claim.meta().uid()))));
    }

    /** Tells the provisioner where the volume is needed. */
    Optional<Action> provision(Node node) {
        if (selectedNode != null) {
            return Optional.empty();
        }
        return Optional.of(new Action(
                "/api/v1/namespaces/" + claim.namespace() + "/persistentvolumeclaims/" + claim.name(),
                Map.of("metadata", metadataPatch(claim, Claim.SELECTED_NODE_ANNOTATION, node.name())),
                claim.withMeta(annotated(claim, Claim.SELECTED_NODE_ANNOTATION, node.name()))));
    }

    /** The resource version makes the write fail if another scheduler got there first. */
    private static Map<String, Object> metadataPatch(ClusterObject object, String annotation, String value) {
        return Map.of("resourceVersion", object.meta().resourceVersion(), "annotations", Map.of(annotation, value));
    }

    private static Meta annotated(ClusterObject object, String annotation, String value) {
        Map<String, String> annotations = new HashMap<>(object.annotations());
        annotations.put(annotation, value);
        return object.meta().withAnnotations(annotations);
    }

    private static boolean anyMatches(List<Selector> topologies, Node node) {
        return topologies.stream().anyMatch(topology -> topology.matches(node.labels()));
    }
}
