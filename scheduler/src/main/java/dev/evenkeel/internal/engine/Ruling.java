package dev.evenkeel.internal.engine;

import dev.evenkeel.api.Verdict;

/** What one rule says about a pod on a node. */
public record Ruling(String rule, Verdict verdict) {}
