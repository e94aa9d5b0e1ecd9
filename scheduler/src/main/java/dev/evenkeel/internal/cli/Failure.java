package dev.evenkeel.internal.cli;

/** Ends a command for bad usage or input, with one line on standard error. */
final class Failure extends RuntimeException {
    static final int GATE_FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int CLUSTER_UNAVAILABLE = 3;

    /** A fault of ours (EX_SOFTWARE), kept apart so that CI never takes it for a failed gate. */
    static final int INTERNAL_ERROR = 70;

    private static final long serialVersionUID = 1L;

    Failure(String message) {
        super(message);
    }

    Failure(String message, Throwable cause) {
        super(message, cause);
    }

    /** For a condition on what the user has given. */
    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Failure(otherwise);
        }
    }
}
