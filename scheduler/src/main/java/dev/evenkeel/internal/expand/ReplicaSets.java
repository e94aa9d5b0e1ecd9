package dev.evenkeel.internal.expand;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.PodQuery;
import dev.evenkeel.internal.model.Controller;
import dev.evenkeel.internal.model.ControllerProfile;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.DeletionRank;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plays the Deployment and ReplicaSet controllers. A Deployment answers for its ReplicaSets, so no pod counts twice. */
final class ReplicaSets {
    private static final String DEPLOYMENT = ControllerProfile.DEPLOYMENT.apiName();
    private static final String REPLICA_SET = ControllerProfile.REPLICA_SET.apiName();

    private static final Comparator<Controller> OLDEST_FIRST = Comparator.comparingLong(Controller::revision)
            .thenComparing(set -> set.meta().created())
            .thenComparing(Controller::name);

    private final ClusterState state;
    private final PodMaker maker;
    private final Map<String, List<Controller>> byDeployment = new HashMap<>();
    private final Set<String> managed = new HashSet<>();

    ReplicaSets(ClusterState state, PodMaker maker) {
        this.state = state;
        this.maker = maker;
        for (Controller set : state.all(Controller.class)) {
            if (set.kind() == ControllerProfile.REPLICA_SET) {
                deploymentOf(set).ifPresent(deployment -> manage(deployment, set));
            }
        }
    }

    /** Scales a ReplicaSet whose Deployment, if it has one, is not in the state. */
    void reconcileAlone(Controller set) {
        if (managed.contains(set.meta().key())) {
            return;
        }
        maker.adoptTypedPods(set.selector(), set);
        List<Resident> pods = maker.podsOf(set);
        for (int count = pods.size(); count < set.replicas(); count++) {
            maker.create(set.asOwner(), set.template(), set.instances());
        }
        DeletionRank.victims(pods, pods, pods.size() - set.replicas()).forEach(victim -> state.remove(victim.pod()));
    }

    void reconcileDeployment(Controller deployment) {
        List<Controller> sets = setsOf(deployment);
        Controller current = sets.getLast();
        if (sets.stream().allMatch(set -> maker.podsOf(set).isEmpty())) {
            maker.adoptTypedPods(deployment.selector(), current);
        }
        maker.podsOf(deployment).stream()
                .filter(resident -> !isBeingMoved(resident.pod()))
                .forEach(resident -> maker.adopt(resident, current));

        List<Resident> all =
                sets.stream().flatMap(set -> maker.podsOf(set).stream()).toList();
        Pod template = templateFor(deployment, current);
        for (int count = all.size(); count < deployment.replicas(); count++) {
            maker.create(current.asOwner(), template, deployment.instances());
        }
        boolean surging =
                sets.stream().filter(set -> !maker.podsOf(set).isEmpty()).count() > 1 && deployment.replicas() > 0;
        long surplus = all.size()
                - (long) deployment.replicas()
                - (surging ? deployment.strategy().maxSurge() : 0);
        for (Controller set : sets) {
            List<Resident> victims = DeletionRank.victims(maker.podsOf(set), all, surplus);
            victims.forEach(victim -> state.remove(victim.pod()));
            surplus -= victims.size();
            state.put(set.withReplicas(maker.podsOf(set).size()));
        }
    }

    /** Oldest first, and never none: those that the input lacks are made up from their pods, or from the template. */
    private List<Controller> setsOf(Controller deployment) {
        List<Controller> sets =
                new ArrayList<>(byDeployment.getOrDefault(deployment.meta().key(), List.of()));
        Map<Meta.Owner, Pod> newestPods = new HashMap<>();
        for (Resident resident : state.pods(PodQuery.in(deployment.namespace(), deployment.selector()))) {
            Pod pod = resident.pod();
            Meta.Owner owner = pod.meta().controller();
            if (owner != null && isMissingSetOf(deployment, owner, pod)) {
                newestPods.merge(
                        owner,
                        pod,
                        (a, b) -> b.meta().created().isAfter(a.meta().created()) ? b : a);
            }
        }
        newestPods.forEach((owner, pod) -> sets.add(madeUp(deployment, owner, pod.meta())));
        if (sets.isEmpty()) {
            Meta template = deployment.template().meta();
            String name = deployment.name() + "-" + template.labels().getOrDefault(Pod.TEMPLATE_HASH_LABEL, "1");
            sets.add(madeUp(deployment, new Meta.Owner(REPLICA_SET, name, ""), template));
        }
        sets.sort(OLDEST_FIRST);
        String revision = deployment.annotations().get(Controller.REVISION_ANNOTATION);
        Controller newest = sets.getLast();
        if (revision != null && newest.annotations().isEmpty()) {
            sets.set(
                    sets.size() - 1,
                    newest.withMeta(newest.meta().withAnnotations(Map.of(Controller.REVISION_ANNOTATION, revision))));
        }
        return sets;
    }

    /** A Deployment names each ReplicaSet after itself and a hash. */
    private boolean isMissingSetOf(Controller deployment, Meta.Owner owner, Pod pod) {
        String prefix = deployment.name() + "-";
        return owner.kind().equals(REPLICA_SET)
                && owner.name().startsWith(prefix)
                && (owner.name().indexOf('-', prefix.length()) < 0
                        || owner.name().equals(prefix + ControllerProfile.revisionOf(pod.meta())))
                && state.controller(deployment.namespace(), REPLICA_SET, owner.name())
                        .isEmpty();
    }

    private static Controller madeUp(Controller deployment, Meta.Owner identity, Meta pod) {

        Meta meta = new Meta(
                deployment.namespace(),
                identity.name(),
                identity.uid(),
                "",
                pod.labels(),
                Map.of(),
                deployment.asOwner(),
                pod.created(),
                false);
        Pod template = Revisions.relabel(deployment.template(), pod.labels());
        return new Controller(
                meta,
                ControllerProfile.REPLICA_SET,
                0,
                ControllerProfile.selectingRevisionOf(pod, deployment.selector()),
                template.withMeta(template.meta().withName(identity.name()).withController(identity)),
                Controller.Strategy.NONE,
                deployment.minReadySeconds(),
                false,
                deployment.instances());
    }

    /**
     * A new pod has the Deployment's spec, which a manifest may have changed, and the ReplicaSet's labels. While the two
     * templates agree, a running replica is the better guide: it shows what admission adds, such as a mesh's sidecar.
     */
    private Pod templateFor(Controller deployment, Controller set) {
        Pod template = Revisions.relabel(deployment.template(), set.template().labels());
        boolean unchanged = !deployment.meta().resourceVersion().isEmpty()
                && template.spec().equals(set.template().spec())
                && deployment.instances().claims().isEmpty();
        return maker.podsOf(set).stream()
                .findFirst()
                .filter(replica -> unchanged)
                .map(replica -> new Pod(template.meta(), replica.pod().spec(), template.nodeName(), template.status()))
                .orElse(template);
    }

    private Optional<Controller> deploymentOf(Controller set) {
        Meta.Owner owner = set.meta().controller();
        if (owner != null) {
            return owner.kind().equals(DEPLOYMENT)
                    ? state.controller(set.namespace(), DEPLOYMENT, owner.name())
                    : Optional.empty();
        }
        // A Deployment adopts the ownerless ReplicaSets that it selects.
        return state.all(Controller.class, set.namespace()).stream()
                .filter(other -> other.kind() == ControllerProfile.DEPLOYMENT
                        && other.selector().matches(set.template().labels()))
                .findFirst();
    }

    private void manage(Controller deployment, Controller set) {
        managed.add(set.meta().key());
        byDeployment
                .computeIfAbsent(deployment.meta().key(), unused -> new ArrayList<>())
                .add(set.withMeta(set.meta().withController(deployment.asOwner())));
    }

    /** A move hands the old pod to the Deployment so that the ReplicaSet replaces it. */
    private static boolean isBeingMoved(Pod pod) {
        return pod.annotations().containsKey("evenkeel.dev/move");
    }
}
