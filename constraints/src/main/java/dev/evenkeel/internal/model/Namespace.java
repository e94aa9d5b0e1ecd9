package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;

/** A namespace, for its labels. */
public record Namespace(Meta meta) implements ClusterObject {}
