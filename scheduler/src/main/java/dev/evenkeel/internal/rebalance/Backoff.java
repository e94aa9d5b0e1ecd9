package dev.evenkeel.internal.rebalance;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Notices when one workload's moves keep failing or being undone by others, and makes the next one wait. */
final class Backoff {
    private record Landing(int pods, Instant at) {}

    private static final int FIGHT = 3;
    private static final Duration SHORT_WAIT = Duration.ofSeconds(10);
    private static final Duration FIRST_LONG_WAIT = Duration.ofMinutes(10);
    private static final int DOUBLINGS = 5;
    /** Well above the ten minutes that Cluster Autoscaler watches a node before it drains it. */
    private static final Duration MEMORY = Duration.ofHours(1);

    private final Map<String, Landing> landings = new HashMap<>();
    private int strikes;
    private Instant until = Instant.EPOCH;
    private String message = "";

    /** A move has left this many of the workload's pods on a node. */
    void landed(String node, int pods, Instant now) {
        landings.put(node, new Landing(pods, now));
    }

    /** The workload's pods are about to leave this node for a good reason. */
    void leaving(String node) {
        landings.remove(node);
    }

    /** After scaling, fewer pods on a node mean nothing. */
    void forgetLandings() {
        landings.clear();
    }

    /** A node that has lost pods since a move put them there. Each loss is told once. */
    Optional<String> lostGround(ToIntFunction<String> podsOn, Instant now) {
        landings.values().removeIf(landing -> now.isAfter(landing.at.plus(MEMORY)));
        Optional<String> node = landings.entrySet().stream()
                .filter(landing -> podsOn.applyAsInt(landing.getKey()) < landing.getValue().pods)
                .map(Map.Entry::getKey)
                .findFirst();
        node.ifPresent(unused -> landings.clear());
        return node;
    }

    /** Returns the message for operators once the setbacks amount to a fight. */
    Optional<String> strike(String reason, Instant now) {
        strikes = now.isAfter(until.plus(MEMORY)) ? 1 : strikes + 1;
        until = now.plus(
                strikes < FIGHT
                        ? SHORT_WAIT
                        : FIRST_LONG_WAIT.multipliedBy(1L << Math.min(strikes - FIGHT, DOUBLINGS)));
        message = (strikes == 1 ? "a move was undone: " : strikes + " moves in a row were undone, the last because ")
                + reason + "; none starts before " + until.truncatedTo(ChronoUnit.SECONDS);
        return strikes < FIGHT ? Optional.empty() : Optional.of(message);
    }

    /** A planned batch failed its last check. Nothing was undone, so that is no strike. */
    void postpone(String reason, Instant now) {
        until = now.plus(SHORT_WAIT);
        message = "the last plan could not be started: " + reason;
    }

    /** Why no move may start now. */
    Optional<String> hold(Instant now) {
        return now.isBefore(until) ? Optional.of(message) : Optional.empty();
    }

    /** A new template or policy may have removed the cause. */
    void reset() {
        strikes = 0;
        until = Instant.EPOCH;
    }
}
