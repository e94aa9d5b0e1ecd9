package dev.evenkeel.api;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The part of the contract that rules and preferences share: the same pod and layout always get the same answer. */
record Purity(Subject subject, SampleCluster cluster, Arguments arguments, Set<String> found) {
    /** A rule or a preference, reduced to an answer for each node. */
    interface Subject {
        Optional<Function<NodeState, Object>> prepare(Pod pod, Context context);
    }

    void check() {
        Pod pod = cluster.pod();
        Function<NodeState, Object> early =
                subject.prepare(pod, cluster.context(arguments)).orElse(null);
        if (early == null) {
            found.add("it has nothing to say about the sample pod, so nothing was tested: give it the arguments, pod or"
                    + " nodes that it acts on");
            return;
        }
        cluster.walk(() -> compare(pod, early));
    }

    private void compare(Pod pod, Function<NodeState, Object> early) {
        List<Object> answers = answers(early);
        boolean sameWhenAskedAgain = answers.equals(backwards(early));
        prepareForStranger(pod);
        boolean sameAfterStranger = answers.equals(answers(early));
        boolean sameWhenFresh = answers.equals(freshAnswers(pod));
        boolean sameForTwins = twins(pod).allMatch(twin -> answers.equals(freshAnswers(twin)));
        // Asked last and told first, because a plugin that drifts by itself can fail any of the other comparisons.
        if (!sameWhenAskedAgain || (sameAfterStranger && !answers.equals(answers(early)))) {
            found.add("it gave two answers to one question: it keeps state, or reads a clock or a random number");
        } else if (!sameAfterStranger) {
            found.add("preparing for another pod changed its answers: keep what prepare() finds in the object that it"
                    + " returns, not in the plugin");
        } else if (!sameWhenFresh) {
            found.add("its answers go stale as pods come and go: keep the live Counts in prepare(), not their values");
        } else if (!sameForTwins) {
            found.add("it reads the pod's name, UID or status, but is prepared once for all pods of a template");
        }
    }

    /** A plugin is asked about every pod of the cluster, and most have no policy. */
    private void prepareForStranger(Pod pod) {
        Pod stranger =
                Pod.of(Meta.of("elsewhere", pod.name()), PodSpec.builder().build());
        try {
            subject.prepare(stranger, cluster.bareContext()).ifPresent(this::answers);
        } catch (RuntimeException e) {
            found.add("it threw for a pod with no labels, policy or arguments, which would hit unrelated pods: " + e);
        }
    }

    private static Stream<Pod> twins(Pod pod) {
        Meta meta = pod.meta();
        return Stream.of("0", "1", "other-27").map(suffix -> {
            Meta twin = new Meta(
                    meta.namespace(),
                    meta.name() + "-" + suffix,
                    "uid-" + suffix,
                    meta.resourceVersion(),
                    meta.labels(),
                    meta.annotations(),
                    meta.controller(),
                    meta.created(),
                    meta.deleting());
            return pod.withMeta(twin).withStatus(PodStatus.READY);
        });
    }

    private List<Object> freshAnswers(Pod pod) {
        return subject.prepare(pod, cluster.context(arguments))
                .map(this::answers)
                .orElse(List.of());
    }

    private List<Object> answers(Function<NodeState, Object> prepared) {
        return cluster.nodes().stream().map(prepared).toList();
    }

    private List<Object> backwards(Function<NodeState, Object> prepared) {
        return cluster.nodes().reversed().stream().map(prepared).toList().reversed();
    }
}
