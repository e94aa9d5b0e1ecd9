package dev.evenkeel.internal.plugins.preferences;

import dev.evenkeel.api.Preference;

/**
 * Something that a pod's spec prefers. kube-scheduler stretches each score over the candidates and then weighs it. A
 * cost here must stand alone, so each preference instead states a fraction of its weight.
 */
abstract class PodPreference implements Preference {
    private static final double MILLIONTHS = 1e6;

    private final String name;
    private final int weight;

    /** The weight is that of the same score in kube-scheduler's default profile. */
    PodPreference(String name, int weight) {
        this.name = name;
        this.weight = weight;
    }

    final long cost(double fraction) {
        return (long) (weight * MILLIONTHS * fraction);
    }

    /** Maps a number of pods into (-1, 1), keeping order, so that no crowd outweighs a heavier preference. */
    static double saturated(double pods) {
        return pods / (Math.abs(pods) + 1);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final Tier tier() {
        return Tier.POD;
    }
}
