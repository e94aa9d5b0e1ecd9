package dev.evenkeel.internal.input;

/** A fault at a line of the text that is being read. Whoever opened that text adds its name. */
final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int line;

    Malformed(int line, String problem) {
        super(problem);
        this.line = line;
    }

    int line() {
        return line;
    }
}
