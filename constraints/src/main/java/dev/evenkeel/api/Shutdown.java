package dev.evenkeel.api;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How long a pod keeps serving once it is deleted.
 *
 * @param preStopSeconds the wait in {@code preStop} before the server is told to stop; 0 without a hook, null where the
 *     hook's length cannot be read
 */
public record Shutdown(long graceSeconds, @Nullable Long preStopSeconds) {
    public static final Shutdown DEFAULT = new Shutdown(30, 0L);

    /** The wait, cut short by the grace period; empty where it cannot be read. */
    public OptionalLong servingSeconds() {
        return preStopSeconds == null ? OptionalLong.empty() : OptionalLong.of(Math.min(graceSeconds, preStopSeconds));
    }
}
