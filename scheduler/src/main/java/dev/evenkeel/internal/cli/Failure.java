package dev.evenkeel.internal.cli;

import org.jspecify.annotations.Nullable;

/** Ends a command with one line on standard error and an exit status. */
final class Failure extends RuntimeException {
    static final int GATE_FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int CLUSTER_UNAVAILABLE = 3;

    /** A fault of ours (EX_SOFTWARE), kept apart so that CI never takes it for a failed gate. */
    static final int INTERNAL_ERROR = 70;

    private static final long serialVersionUID = 1L;

    private final int status;

    Failure(int status, @Nullable String message) {
        super(message);
        this.status = status;
    }

    Failure(int status, @Nullable String message, Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    /** For a condition on what the user has given. */
    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Failure(BAD_INPUT, otherwise);
        }
    }

    int status() {
        return status;
    }
}
