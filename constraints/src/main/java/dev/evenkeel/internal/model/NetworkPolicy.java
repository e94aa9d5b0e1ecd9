package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Selector;
import java.util.List;

/** A NetworkPolicy, reduced to every pod selector in it: a move must not change what they select. */
public record NetworkPolicy(Meta meta, List<Selector> podSelectors) implements ClusterObject {}
