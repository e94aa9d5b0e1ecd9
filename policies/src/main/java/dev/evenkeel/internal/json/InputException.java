package dev.evenkeel.internal.json;

/** Input that cannot be used. The message is one line that says where and why, and quotes nothing secret. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InputException(String message) {
        super(Names.printable(message));
    }
}
