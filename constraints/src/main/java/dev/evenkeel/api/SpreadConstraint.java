package dev.evenkeel.api;

/**
 * A topology spread constraint, with defaults applied and {@code matchLabelKeys} folded into the selector.
 *
 * @param required true for {@code DoNotSchedule}
 */
public record SpreadConstraint(
        String topologyKey,
        int maxSkew,
        boolean required,
        Selector selector,
        int minDomains,
        boolean honorsNodeAffinity,
        boolean honorsTaints) {}
