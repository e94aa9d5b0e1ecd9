package dev.evenkeel.internal.bench.report;

import java.util.Locale;

/** How constants are spelled in options and tables. */
public final class Spelling {
    private Spelling() {}

    /** {@code PER_NODE} becomes {@code per-node}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
