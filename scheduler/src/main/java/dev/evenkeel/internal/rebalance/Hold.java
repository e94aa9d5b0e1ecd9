package dev.evenkeel.internal.rebalance;

/** Why a workload's moves are not being made. The reason is a CamelCase word for conditions. */
record Hold(String reason, String message) {}
