package dev.evenkeel.api;

/**
 * What a ResourceQuota reads of a pod, beside its requests.
 *
 * @param limits the whole pod's effective limits
 * @param priorityClassName empty without one
 * @param hasDeadline whether {@code activeDeadlineSeconds} is set
 * @param bestEffort whether neither the pod nor any container requests or limits CPU or memory
 * @param crossNamespaceAffinity whether an inter-pod affinity term names or selects namespaces
 */
public record QuotaTraits(
        Resources limits,
        String priorityClassName,
        boolean hasDeadline,
        boolean bestEffort,
        boolean crossNamespaceAffinity) {
    /** Those of a pod that asks for nothing. */
    public static final QuotaTraits DEFAULT = new QuotaTraits(Resources.NONE, "", false, true, false);
}
