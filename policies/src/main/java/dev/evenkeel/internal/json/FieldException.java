package dev.evenkeel.internal.json;

/** A field whose value cannot be used. */
public final class FieldException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient JsonField field;
    private final String problem;

    FieldException(JsonField field, String problem) {
        super(field.path().isEmpty() ? problem : field.path() + ": " + problem);
        this.field = field;
        this.problem = problem;
    }

    public JsonField field() {
        return field;
    }

    public String problem() {
        return problem;
    }
}
