package dev.evenkeel.internal.input;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.internal.expand.Expansion;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What was read, before any {@link Expansion}.
 *
 * @param missing the kinds that the input lacks and a full answer needs, as kubectl names them
 * @param warnings one line each, about what was passed over or replaced
 */
public record Input(List<ClusterObject> objects, List<String> missing, List<String> warnings) {
    public Input {
        objects = List.copyOf(objects);
        missing = List.copyOf(missing);
        warnings = List.copyOf(warnings);
    }

    /** The command that gets what is missing, if anything is. */
    public Optional<String> kubectlLine() {
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("kubectl get " + String.join(",", missing) + " -A -o yaml");
    }

    /** Every line that the user should see: the warnings, then what is missing and how to get it. */
    public List<String> notes() {
        Optional<String> advice = kubectlLine()
                .map(line -> "the input has no " + String.join(", ", missing) + "; add them with: " + line);
        return Stream.concat(warnings.stream(), advice.stream()).toList();
    }
}
