package dev.evenkeel.internal.plugins.volumes;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Claim;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Node;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.api.Volume;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A volume's zone and region labels, which predate node affinity, must match the node's. */
public final class VolumeZone extends BuiltInRule {
    private static final String REGION_LABEL = "topology.kubernetes.io/region";

    /** Each label, with the one that the node may have instead. */
    private static final Map<String, String> TOPOLOGY_LABELS = Map.of(
            Node.ZONE_LABEL,
            Node.ZONE_LABEL,
            Node.BETA_ZONE_LABEL,
            Node.ZONE_LABEL,
            REGION_LABEL,
            REGION_LABEL,
            "failure-domain.beta.kubernetes.io/region",
            REGION_LABEL);

    private static final Verdict ELSEWHERE = Verdict.refused("node(s) had no available volume zone");

    public VolumeZone() {
        super(Filter.VOLUME_ZONE, Change.STORAGE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        List<Place> places = new ArrayList<>();
        for (Claim claim : Claims.namedBy(pod, context.cluster())) {
            Claims.volumeOf(claim, context.cluster()).ifPresent(volume -> addPlaces(volume, places));
        }
        return places.isEmpty()
                ? Optional.empty()
                : Optional.of(node -> admits(places, node.node().labels()));
    }

    private static void addPlaces(Volume volume, List<Place> places) {
        TOPOLOGY_LABELS.forEach((label, successor) -> {
            List<String> values =
                    List.of(volume.labels().getOrDefault(label, "").split("__", -1));
            // Kubernetes ignores a label that has an empty value in its list.
            if (!values.contains("")) {
                places.add(new Place(label, successor, values));
            }
        });
    }

    private static Verdict admits(List<Place> places, Map<String, String> nodeLabels) {
        for (Place place : places) {
            if (!place.holds(nodeLabels)) {
                // A node with no topology at all is taken for part of a cluster with one zone.
                return Collections.disjoint(nodeLabels.keySet(), TOPOLOGY_LABELS.keySet())
                        ? Verdict.ALLOWED
                        : ELSEWHERE;
            }
        }
        return Verdict.ALLOWED;
    }

    private record Place(String label, String successor, List<String> values) {
        boolean holds(Map<String, String> nodeLabels) {
            String value = nodeLabels.get(nodeLabels.containsKey(label) ? label : successor);
            return value != null && values.contains(value);
        }
    }
}
