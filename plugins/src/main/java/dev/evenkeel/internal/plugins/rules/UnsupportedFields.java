package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.List;
import java.util.Optional;

/** A pod that needs something Evenkeel cannot honour stays Pending, rather than being bound blindly. */
public final class UnsupportedFields extends BuiltInRule {
    public UnsupportedFields() {
        super(Filter.UNSUPPORTED_FIELDS);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        List<String> fields = pod.spec().unsupportedFields();
        return fields.isEmpty()
                ? Optional.empty()
                : everywhere(Verdict.refused(
                        "node(s) not considered because Evenkeel does not support " + String.join(" or ", fields)));
    }
}
