package dev.evenkeel.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * What an Argo Rollout has that a Deployment has not.
 *
 * @param sharesReplicas whether its revisions divide the replicas among them; otherwise the stable one keeps them all
 * @param stableService the stable or active Service, which Argo narrows to the revision in production; empty if none
 * @param nextService the canary or preview Service, which Argo narrows to the newest revision; empty if none
 * @param stableRevision empty until one has been rolled out
 * @param previewReplicas the size of a blue-green preview; null if it is full
 */
public record ArgoSpec(
        boolean sharesReplicas,
        String stableService,
        String nextService,
        String stableRevision,
        @Nullable Integer previewReplicas,
        @Nullable TemplateSource templateSource) {
    public static final String HASH_LABEL = "rollouts-pod-template-hash";
    public static final String REVISION_ANNOTATION = "rollout.argoproj.io/revision";

    /**
     * {@code spec.workloadRef}.
     *
     * @param scaledDown whether Argo takes that workload's own pods away
     */
    public record TemplateSource(String kind, String name, boolean scaledDown) {}

    /** Whether each revision gets traffic of its own, and so must be even by itself. */
    public boolean separatesRevisions() {
        return !sharesReplicas || !stableService.isEmpty() || !nextService.isEmpty();
    }
}
