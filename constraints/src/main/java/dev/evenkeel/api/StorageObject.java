package dev.evenkeel.api;

/** An object whose changes are {@link Change#STORAGE} changes. */
public interface StorageObject extends ClusterObject {}
