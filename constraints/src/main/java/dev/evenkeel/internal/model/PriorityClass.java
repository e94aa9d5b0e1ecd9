package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;

/**
 * A PriorityClass.
 *
 * @param globalDefault whether pods that name no class get this one
 * @param preempts false under {@code preemptionPolicy: Never}
 */
public record PriorityClass(Meta meta, int value, boolean globalDefault, boolean preempts) implements ClusterObject {}
