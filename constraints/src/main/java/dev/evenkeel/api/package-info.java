/**
 * The plugin API and the cluster model that plugins read. This is Evenkeel's only public package.
 *
 * <p>A plugin is a {@link dev.evenkeel.api.Rule}, a {@link dev.evenkeel.api.Preference} or a {@link
 * dev.evenkeel.api.TrafficSplit}, listed in {@code META-INF/services/dev.evenkeel.api.Plugin}. Plugins are pure: they do
 * no I/O and keep no state of their own, because the scheduler, the solver and {@code explain} all run the same code,
 * often on layouts that never come to exist.
 *
 * <p>Model objects are immutable and use integer units. Records gain components as Kubernetes gains fields, so read
 * them through their accessors and make them through their factories and builders. Evenkeel alone implements {@link
 * dev.evenkeel.api.Cluster}, {@link dev.evenkeel.api.Context}, {@link dev.evenkeel.api.Counts}, {@link
 * dev.evenkeel.api.NodeState} and {@link dev.evenkeel.api.Site}; they may gain methods.
 */
@NullMarked
package dev.evenkeel.api;

import org.jspecify.annotations.NullMarked;
