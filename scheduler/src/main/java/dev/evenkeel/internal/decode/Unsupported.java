package dev.evenkeel.internal.decode;

import dev.evenkeel.internal.json.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Collects the fields of one pod spec that Evenkeel cannot honour, so that the pod waits instead of being misplaced. */
final class Unsupported {
    private final Field spec;
    private final List<String> paths = new ArrayList<>();

    Unsupported(Field spec) {
        this.spec = spec;
    }

    /** The path starts at {@code spec}, in a template too. */
    void add(Field field) {
        paths.add("spec" + field.path().substring(spec.path().length()));
    }

    /** Notes every member but the known ones: a newer Kubernetes may have added a rule there. */
    void addOthers(Field mapping, Set<String> known) {
        for (Field member : mapping.members()) {
            if (member.present() && !known.contains(member.name())) {
                add(member);
            }
        }
    }

    /** Whether every expression has one of these operators; the others are noted. */
    boolean knowsOperators(Field expressions, Set<String> operators) {
        int before = paths.size();
        for (Field expression : expressions.items()) {
            if (!operators.contains(expression.get("operator").required().text())) {
                add(expression.get("operator"));
            }
        }
        return paths.size() == before;
    }

    List<String> paths() {
        return paths;
    }
}
