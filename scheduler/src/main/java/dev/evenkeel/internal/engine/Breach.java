package dev.evenkeel.internal.engine;

/** By how much running pods break a rule. */
public record Breach(String rule, long amount) {}
