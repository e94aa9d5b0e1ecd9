package dev.evenkeel.internal.decode;

import dev.evenkeel.internal.json.FieldException;
import dev.evenkeel.internal.json.Names;
import java.util.List;

/** An object that cannot be read. The message is one line: the field's path, then the cause. */
public final class DecodeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Object> steps;

    DecodeException(FieldException cause) {
        super(Names.printable(String.valueOf(cause.getMessage())), cause);
        this.steps = cause.field().steps();
    }

    /** The keys and indices that lead from the object to the field. */
    public List<Object> steps() {
        return steps;
    }
}
