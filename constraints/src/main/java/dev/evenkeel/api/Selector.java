package dev.evenkeel.api;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A label selector: all requirements must hold. An absent selector is {@link #NOTHING}, an empty one {@link #EVERYTHING}. */
public record Selector(List<Requirement> requirements) {
    public static final Selector EVERYTHING = new Selector(List.of());
    public static final Selector NOTHING =
            new Selector(List.of(new Requirement("", Requirement.Operator.IN, List.of())));

    public Selector {
        requirements = List.copyOf(requirements);
    }

    public static Selector of(Map<String, String> labels) {
        return new Selector(new TreeMap<>(labels)
                .entrySet().stream()
                        .map(label -> Requirement.equalTo(label.getKey(), label.getValue()))
                        .toList());
    }

    public boolean matches(Map<String, String> labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.accepts(labels.get(requirement.key()))) {
                return false;
            }
        }
        return true;
    }

    public Selector and(Selector other) {
        if (equals(NOTHING) || other.equals(NOTHING)) {
            return NOTHING;
        }
        return new Selector(Stream.concat(requirements.stream(), other.requirements.stream())
                .distinct()
                .toList());
    }

    /** Whether any requirement reads this label. */
    public boolean reads(String key) {
        return requirements.stream().anyMatch(requirement -> requirement.key().equals(key));
    }

    /** In kubectl's selector syntax. */
    @Override
    public String toString() {
        return equals(NOTHING)
                ? "<none>"
                : requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
    }
}
