package dev.evenkeel.internal.bench.parity;

import static dev.evenkeel.internal.bench.parity.Dice.map;
import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Classes, claims and volumes in every state, and the CSI objects that limit them. */
final class RandomStorage {
    private static final String PLAIN_DRIVER = "plain.example.com";
    private static final String METERED_DRIVER = "metered.example.com";
    private static final List<String> DRIVERS =
            List.of(PLAIN_DRIVER, METERED_DRIVER, "ebs.csi.aws.com", "cinder.csi.openstack.org");
    private static final List<String> ACCESS_MODES = List.of("ReadWriteOnce", "ReadWriteMany", "ReadOnlyMany");
    private static final String WAITS = "WaitForFirstConsumer";

    private final Dice dice;
    private final RandomNodes nodes;
    private final List<Draft> drafts = new ArrayList<>();
    private final List<String> volumes = new ArrayList<>();
    private final Map<String, List<String>> claimsByNamespace = new HashMap<>();
    private final Set<String> exclusiveClaims = new HashSet<>();
    private final Set<String> claimsInUse = new HashSet<>();

    RandomStorage(Dice dice, RandomNodes nodes) {
        this.dice = dice;
        this.nodes = nodes;
        addClasses();
        for (String namespace : RandomPodTerms.NAMESPACES) {
            int count = namespace.equals(RandomPodTerms.NAMESPACES.getFirst()) ? 24 : 5;
            List<String> names =
                    IntStream.range(0, count).mapToObj(i -> "claim-" + i).toList();
            claimsByNamespace.put(namespace, names);
            names.forEach(name -> drafts.add(claim(namespace, name, null)));
        }
        for (int i = 0; i < 12; i++) {
            addVolume(
                    "free-" + i,
                    dice.oneOf("static", "static", "static", "dynamic"),
                    null,
                    dice.chance(88) ? "Available" : "Released");
        }
        nodes.names.stream().filter(unused -> dice.chance(75)).forEach(this::addCsiNode);
        for (int i = 0; i < 6; i++) {
            drafts.add(Draft.Type.ATTACHMENT.draft(
                    "",
                    "attachment-" + i,
                    map(),
                    "spec",
                    map(
                            "attacher",
                            dice.oneOf(PLAIN_DRIVER, METERED_DRIVER),
                            "nodeName",
                            dice.oneOf(nodes.names),
                            "source",
                            map("persistentVolumeName", dice.oneOf(volumes)))));
        }
    }

    /** What has been made since the last call. */
    List<Draft> takeDrafts() {
        List<Draft> taken = List.copyOf(drafts);
        drafts.clear();
        return taken;
    }

    /** A pod's volumes: claims of its namespace, now and then one that is missing, and inline disks. */
    List<Map<String, Object>> mounts(String namespace, boolean running) {
        List<Map<String, Object>> mounts = new ArrayList<>();
        for (String claim : dice.someOf(dice.between(1, 3), requireNonNull(claimsByNamespace.get(namespace)))) {
            // No scheduler lets two pods run with one exclusive claim, and kube-scheduler's preemption relies on that.
            String key = namespace + "/" + claim;
            if (!running || !exclusiveClaims.contains(key) || claimsInUse.add(key)) {
                mounts.add(map(
                        "name", claim, "persistentVolumeClaim", map("claimName", dice.chance(98) ? claim : "missing")));
            }
        }
        if (dice.chance(15)) {
            // Evenkeel refuses to place an inline EBS disk, but must count those that are already there.
            String source = running && dice.chance(50) ? "awsElasticBlockStore" : "cinder";
            mounts.add(map("name", "inline", source, map("volumeID", "vol-" + dice.between(1, 4))));
        }
        return mounts;
    }

    Map<String, Object> ephemeralMount() {
        return map("name", "scratch", "ephemeral", map("volumeClaimTemplate", map("spec", claimSpec("dynamic"))));
    }

    /** Stands in for the ephemeral volume controller, which may be late or find the name taken. */
    void addEphemeralClaim(String namespace, String pod, String podUid) {
        Map<String, Object> owner =
                map("apiVersion", "v1", "kind", "Pod", "name", pod, "uid", podUid, "controller", true);
        if (dice.chance(92)) {
            drafts.add(claim(namespace, pod + "-scratch", dice.maybe(92, List.of(owner))));
        }
    }

    private void addClasses() {
        Map<String, Object> zones = map("key", Node.ZONE_LABEL, "values", dice.someOf(2, RandomNodes.ZONES));
        Map<String, Object> disk = map("key", "disk", "values", List.of("ssd"));
        addClass("static", "kubernetes.io/no-provisioner", WAITS, null);
        addClass("dynamic", PLAIN_DRIVER, WAITS, null);
        addClass(
                "zonal",
                PLAIN_DRIVER,
                WAITS,
                dice.someOf(
                        2,
                        List.of(
                                map("matchLabelExpressions", List.of(zones)),
                                map("matchLabelExpressions", List.of(disk)))));
        addClass("metered", METERED_DRIVER, WAITS, null);
        addClass("in-tree", "kubernetes.io/aws-ebs", WAITS, null);
        addClass("immediate", PLAIN_DRIVER, "Immediate", null);
        drafts.add(Draft.Type.CSI_DRIVER.draft(
                "", METERED_DRIVER, map(), "spec", map("storageCapacity", dice.chance(90))));
        for (int i = 0; i < 5; i++) {
            drafts.add(Draft.Type.CAPACITY.draft(
                    RandomPodTerms.NAMESPACES.getLast(),
                    "capacity-" + i,
                    map(),
                    "storageClassName",
                    dice.chance(85) ? "metered" : "dynamic",
                    "nodeTopology",
                    dice.maybe(90, map("matchLabels", dice.maybe(90, nodes.labels()))),
                    "capacity",
                    dice.maybe(90, size()),
                    "maximumVolumeSize",
                    dice.maybe(30, size())));
        }
    }

    private void addClass(String name, String provisioner, String mode, @Nullable Object topologies) {
        drafts.add(Draft.Type.STORAGE_CLASS.draft(
                "",
                name,
                map(),
                "provisioner",
                provisioner,
                "volumeBindingMode",
                mode,
                "allowedTopologies",
                topologies));
    }

    private Draft claim(String namespace, String name, @Nullable Object owners) {
        String storageClass = dice.chance(6)
                ? dice.oneOf("immediate", "unknown", "")
                : dice.oneOf("static", "static", "dynamic", "zonal", "metered", "in-tree");
        Map<String, Object> spec = claimSpec(storageClass);
        if (dice.chance(15)) {
            spec.put("accessModes", List.of(Claim.READ_WRITE_ONCE_POD));
            exclusiveClaims.add(namespace + "/" + name);
        }
        Map<String, Object> annotations = map("volume.beta.kubernetes.io/storage-class", dice.maybe(4, "zonal"));
        String volume = namespace + "-" + name;
        Map<String, Object> claimRef = map("namespace", namespace, "name", name);
        boolean bound = dice.chance(50);
        if (bound) {
            spec.put("volumeName", volume);
            annotations.putAll(map(Claim.BIND_COMPLETED_ANNOTATION, dice.maybe(96, "yes")));
            if (dice.chance(96)) {
                addVolume(volume, storageClass, claimRef, "Bound");
            }
        } else if (dice.chance(12)) {
            annotations.put(Claim.SELECTED_NODE_ANNOTATION, dice.oneOf(nodes.names));
        } else if (dice.chance(15)) {
            claimRef.putAll(map("uid", dice.maybe(20, "of-an-earlier-claim")));
            addVolume(volume, storageClass, claimRef, "Available");
        }
        Draft claim = Draft.Type.CLAIM
                .draft(namespace, name, map("annotations", annotations, "ownerReferences", owners), "spec", spec)
                .terminatingIf(dice.chance(2));
        return bound && dice.chance(3) ? claim.withStatus(map("phase", "Lost")) : claim;
    }

    private Map<String, Object> claimSpec(String storageClass) {
        return map(
                "storageClassName", storageClass,
                "accessModes", dice.someOf(dice.between(1, 2), ACCESS_MODES),
                "resources", map("requests", map("storage", size())),
                "volumeMode", dice.maybe(6, "Block"),
                "volumeAttributesClassName", dice.maybe(5, "gold"),
                "selector", dice.maybe(12, map("matchLabels", map("speed", "fast"))));
    }

    private void addVolume(String name, String storageClass, @Nullable Object claimRef, String phase) {
        // kube-scheduler chooses at random between volumes of one size, so no two have the same.
        String size = (dice.between(2, 8) * 1024 + (dice.chance(50) ? volumes.size() : -volumes.size())) + "Mi";
        volumes.add(name);
        boolean inTree = storageClass.equals("in-tree");
        boolean csi = !inTree && dice.chance(85);
        Map<String, Object> labels = map(
                "speed",
                dice.maybe(50, "fast"),
                dice.oneOf(Node.ZONE_LABEL, Node.BETA_ZONE_LABEL),
                dice.maybe(inTree ? 0 : 25, String.join("__", dice.someOf(2, RandomNodes.ZONES))),
                RandomNodes.REGION,
                dice.maybe(inTree ? 0 : 8, "east"));
        Map<String, Object> spec = map(
                "storageClassName",
                storageClass,
                "capacity",
                map("storage", size),
                "accessModes",
                dice.chance(10)
                        ? List.of(Claim.READ_WRITE_ONCE_POD)
                        : dice.chance(60) ? ACCESS_MODES : dice.someOf(2, ACCESS_MODES),
                "volumeMode",
                dice.maybe(10, "Block"),
                "volumeAttributesClassName",
                dice.maybe(csi ? 10 : 0, "gold"),
                "claimRef",
                claimRef,
                "nodeAffinity",
                dice.maybe(inTree ? 0 : 60, map("required", nodes.selector())),
                "csi",
                csi
                        ? map(
                                "driver",
                                dice.oneOf(PLAIN_DRIVER, METERED_DRIVER),
                                "volumeHandle",
                                dice.chance(90) ? name : "shared")
                        : null,
                "awsElasticBlockStore",
                inTree ? map("volumeID", "vol-" + dice.between(1, 9)) : null,
                "hostPath",
                inTree || csi ? null : map("path", "/data"));
        drafts.add(Draft.Type.VOLUME
                .draft("", name, map("labels", labels), "spec", spec)
                .withStatus(map("phase", phase))
                .terminatingIf(dice.chance(4)));
    }

    private void addCsiNode(String node) {
        List<Map<String, Object>> drivers = DRIVERS.stream()
                .map(driver -> map(
                        "name",
                        driver,
                        "nodeID",
                        node,
                        "allocatable",
                        dice.maybe(75, map("count", dice.between(0, 3)))))
                .toList();
        // Every kubelet says this of itself.
        Map<String, Object> migrated =
                map("storage.alpha.kubernetes.io/migrated-plugins", "kubernetes.io/aws-ebs,kubernetes.io/cinder");
        drafts.add(Draft.Type.CSI_NODE.draft("", node, map("annotations", migrated), "spec", map("drivers", drivers)));
    }

    private String size() {
        return dice.between(1, 6) + "Gi";
    }
}
