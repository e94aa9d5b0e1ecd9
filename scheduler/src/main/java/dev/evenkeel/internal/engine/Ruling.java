package dev.evenkeel.internal.engine;

import dev.evenkeel.api.Verdict;

/** What one plugin says about a pod on a node. A rule has no cost, and a preference allows every node. */
public record Ruling(String rule, Verdict verdict, long cost) {}
