package dev.evenkeel.internal.rebalance;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Why a workload's moves are not being made. */
record Hold(Reason reason, String message) {
    enum Reason {
        PROPOSED,
        CANNOT_STEER,
        PAUSED,
        INVALID_POLICY,
        BACKING_OFF,
        FORBIDDEN,
        SETTLING,
        WAITING;

        /** As conditions spell it. */
        String camelCase() {
            return Arrays.stream(name().split("_"))
                    .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining());
        }
    }
}
