package dev.evenkeel.api;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How long a pod keeps serving once it is deleted.
 *
 * @param preStopSeconds the wait before the server stops accepting: that in {@code preStop}, and any that a known gateway
 *     adds; null where it cannot be read
 * @param limits what else is known to end the pod's service
 */
public record Shutdown(long graceSeconds, @Nullable Long preStopSeconds, List<Limit> limits) {
    public static final Shutdown DEFAULT = new Shutdown(30, 0L);

    public Shutdown {
        limits = List.copyOf(limits);
    }

    /** For a server of which only the hook is known. */
    public Shutdown(long graceSeconds, @Nullable Long preStopSeconds) {
        this(graceSeconds, preStopSeconds, List.of());
    }

    /** How long the pod both accepts and is Ready, within the grace period; empty where that cannot be read. */
    public OptionalLong servingSeconds() {
        return preStopSeconds == null
                ? OptionalLong.empty()
                : OptionalLong.of(limits.stream()
                        .mapToLong(Limit::seconds)
                        .reduce(Math.min(graceSeconds, preStopSeconds), Math::min));
    }

    /**
     * The earliest time after its deletion at which the pod may stop accepting, or turn unready.
     *
     * @param shownSeconds the part of that time which the manifest shows; the rest comes from defaults that may have been changed
     * @param stillAccepts whether it only turns unready, which stops kube-proxy but not a balancer that targets pods
     * @param assumed whether something that the manifest does not show may put it off
     * @param cause a clause that says what happens
     * @param remedy a noun phrase for the setting that puts it off
     */
    public record Limit(
            long seconds, long shownSeconds, boolean stillAccepts, boolean assumed, String cause, String remedy) {}
}
