package dev.evenkeel.internal.extender;

/** A request that gets an HTTP error in place of an answer. */
final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    Refused(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refused malformed(String message) {
        return new Refused(400, message);
    }
}
