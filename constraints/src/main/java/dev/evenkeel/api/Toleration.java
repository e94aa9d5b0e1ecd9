package dev.evenkeel.api;

import org.jspecify.annotations.Nullable;

/**
 * A pod's toleration.
 *
 * @param key empty for any key
 * @param value null for any value (operator {@code Exists})
 * @param effect null for any effect
 */
public record Toleration(String key, @Nullable String value, Taint.@Nullable Effect effect) {

    public boolean tolerates(Taint taint) {
        return (effect == null || effect == taint.effect())
                && (key.isEmpty() || key.equals(taint.key()))
                && (value == null || value.equals(taint.value()));
    }
}
