package dev.evenkeel.internal.plugins;

import dev.evenkeel.api.Pod;

/** One row of a table: a scene, a pod, and the expected answer. */
public record Case(String name, Scene scene, Pod pod, String expected) {
    @Override
    public String toString() {
        return name;
    }
}
