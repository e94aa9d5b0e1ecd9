package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Cluster;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.CsiDriver;
import dev.evenkeel.api.CsiNode;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodVolume;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.api.Volume;
import dev.evenkeel.api.VolumeAttachment;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A node attaches no more of a CSI driver's volumes than its CSINode allows, and none of a required driver that it lacks. */
public final class VolumeLimits extends BuiltInRule {
    private static final Verdict FULL = Verdict.crowded("node(s) exceed max volume count");

    public VolumeLimits() {
        super(Filter.VOLUME_LIMITS, Change.PODS_ON_NODE, Change.STORAGE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        Cluster cluster = context.cluster();
        Set<Volume.Handle> wanted = new HashSet<>();
        addHandles(pod, cluster, wanted);
        return wanted.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Attachable(cluster, wanted, requiredDrivers(wanted, cluster), attachmentsByNode(cluster)));
    }

    private static List<String> requiredDrivers(Set<Volume.Handle> wanted, Cluster cluster) {
        return wanted.stream()
                .map(Volume.Handle::driver)
                .distinct()
                .sorted()
                .filter(driver -> cluster.find(CsiDriver.class, "", driver)
                        .filter(CsiDriver::requiredOnNode)
                        .isPresent())
                .toList();
    }

    private static void addHandles(Pod pod, Cluster cluster, Set<Volume.Handle> handles) {
        for (PodVolume volume : pod.spec().volumes()) {
            if (volume instanceof PodVolume.Disk disk) {
                handles.add(disk.handle());
            } else if (volume instanceof PodVolume.Claimed mount) {
                cluster.find(Claim.class, pod.namespace(), mount.claimName())
                        .flatMap(claim -> handleOf(claim, cluster))
                        .ifPresent(handles::add);
            }
        }
    }

    /** A claim that has no volume yet stands for the one that its class will provision. */
    private static Optional<Volume.Handle> handleOf(Claim claim, Cluster cluster) {
        Optional<Volume> volume = Claims.volumeOf(claim, cluster);
        if (volume.isPresent()) {
            return volume.map(Volume::handle);
        }
        return Claims.classOf(claim, cluster)
                .map(storageClass -> new Volume.Handle(
                        storageClass.provisioner(), "claim " + claim.meta().key()));
    }

    /** kube-scheduler counts the attachments of native CSI volumes only. */
    private static Map<String, Set<Volume.Handle>> attachmentsByNode(Cluster cluster) {
        Map<String, Set<Volume.Handle>> byNode = new HashMap<>();
        for (VolumeAttachment attachment : cluster.all(VolumeAttachment.class)) {
            Optional.ofNullable(attachment.volumeName())
                    .flatMap(name -> cluster.find(Volume.class, "", name))
                    .filter(volume -> !volume.inTree())
                    .map(Volume::handle)
                    .ifPresent(handle -> byNode.computeIfAbsent(attachment.nodeName(), unused -> new HashSet<>())
                            .add(new Volume.Handle(attachment.driver(), handle.id())));
        }
        return byNode;
    }

    private record Attachable(
            Cluster cluster,
            Set<Volume.Handle> wanted,
            List<String> requiredDrivers,
            Map<String, Set<Volume.Handle>> attachments)
            implements Check {
        @Override
        public Verdict admits(NodeState node) {
            String name = node.node().name();
            Optional<CsiNode> csiNode = cluster.find(CsiNode.class, "", name);
            for (String driver : requiredDrivers) {
                if (!csiNode.map(CsiNode::drivers).orElse(Set.of()).contains(driver)) {
                    return Verdict.refused(driver + " CSI driver is not installed on the node");
                }
            }
            Map<String, Integer> limits = csiNode.map(CsiNode::volumeLimits).orElse(Map.of());
            if (limits.isEmpty()) {
                return Verdict.ALLOWED;
            }
            Set<Volume.Handle> mounted = new HashSet<>();
            node.pods().forEach(pod -> addHandles(pod, cluster, mounted));
            // As for kube-scheduler, an attachment without a pod takes a slot even if it is of a wanted volume.
            Set<Volume.Handle> taken = new HashSet<>(attachments.getOrDefault(name, Set.of()));
            taken.addAll(mounted);
            for (Map.Entry<String, Integer> limit : limits.entrySet()) {
                long added = ofDriver(limit.getKey(), wanted)
                        .filter(handle -> !mounted.contains(handle))
                        .count();
                if (added > 0 && ofDriver(limit.getKey(), taken).count() + added > limit.getValue()) {
                    return FULL;
                }
            }
            return Verdict.ALLOWED;
        }

        private static Stream<Volume.Handle> ofDriver(String driver, Set<Volume.Handle> handles) {
            return handles.stream().filter(handle -> handle.driver().equals(driver));
        }
    }
}
