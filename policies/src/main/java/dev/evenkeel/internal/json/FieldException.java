package dev.evenkeel.internal.json;

/** A field whose value cannot be used. The message is one line: the field's path, then the cause. */
public final class FieldException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient JsonField field;

    FieldException(JsonField field, String problem) {
        super(Names.printable(field.path().isEmpty() ? problem : field.path() + ": " + problem));
        this.field = field;
    }

    public JsonField field() {
        return field;
    }
}
