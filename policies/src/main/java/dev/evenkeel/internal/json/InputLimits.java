package dev.evenkeel.internal.json;

import java.util.Locale;

/** What one run accepts. Each limit is well above what a dump of 150,000 pods needs. */
public final class InputLimits {
    public static final long FILE_CHARACTERS = 16_000_000_000L;
    public static final int OBJECT_CHARACTERS = 64_000_000;
    public static final int VALUE_CHARACTERS = 8_000_000;
    public static final int OBJECT_VALUES = 1_000_000;
    public static final int DEPTH = 200;
    public static final int ANCHORED_VALUES = 2_000_000;
    public static final int ALIASED_VALUES = 50_000_000;
    public static final int OBJECTS = 2_000_000;
    public static final int CREATED_PODS = 500_000;

    private InputLimits() {}

    public static String exceeded(long limit, String what) {
        return String.format(Locale.ROOT, "over the limit of %,d %s", limit, what);
    }
}
