package dev.evenkeel.internal.shape;

/** How many of a workload's pods each node holds, and how that ranks. */
public record Shape(Tally layout, Rank rank) {}
