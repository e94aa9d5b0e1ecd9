package dev.evenkeel.internal.model;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Meta;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A PodMetrics object.
 *
 * @param millicores of all its containers; NaN if none has a figure
 */
public record PodUsage(
        Meta meta,
        double millicores,
        Duration window,
        @Nullable Instant at) implements ClusterObject {}
