package dev.evenkeel.internal.workload;

import java.util.Comparator;

/** A workload's topmost known controller. Ownerless pods go by the Service or policy that selects them, else singly. */
public record WorkloadRef(String namespace, String kind, String name) {
    public static final String DEPLOYMENT = "Deployment";
    public static final String REPLICA_SET = "ReplicaSet";
    public static final String STATEFUL_SET = "StatefulSet";
    public static final String DAEMON_SET = "DaemonSet";

    public static final Comparator<WorkloadRef> ORDER = Comparator.comparing(WorkloadRef::namespace)
            .thenComparing(WorkloadRef::name)
            .thenComparing(WorkloadRef::kind);

    public boolean is(String kind) {
        return this.kind.equals(kind);
    }

    /** {@code Kind/name}. */
    @Override
    public String toString() {
        return kind + "/" + name;
    }
}
