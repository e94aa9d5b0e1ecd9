package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import java.util.Map;

/**
 * A HorizontalPodAutoscaler, or the one that KEDA makes of a ScaledObject.
 *
 * @param utilization by resource name, the mean usage that it aims at, in percent of the pods' requests
 */
public record Autoscaler(
        Meta meta,
        String targetKind,
        String targetName,
        int minReplicas,
        int maxReplicas,
        Map<String, Integer> utilization)
        implements ClusterObject {
    public static final String KIND = "HorizontalPodAutoscaler";
    public static final String KEDA_KIND = "ScaledObject";

    public Autoscaler {
        utilization = Map.copyOf(utilization);
    }

    public boolean scales(String kind, String name) {
        return targetKind.equals(kind) && targetName.equals(name);
    }

    public boolean allows(int replicas) {
        return replicas >= minReplicas && replicas <= maxReplicas;
    }

    /** The kind and name of the object that people edit, since KEDA undoes a change to its HorizontalPodAutoscaler. */
    public String title() {
        Meta.Owner owner = meta.controller();
        return owner != null && owner.kind().equals(KEDA_KIND) ? KEDA_KIND + " " + owner.name() : KIND + " " + name();
    }
}
