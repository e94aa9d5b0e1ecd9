package dev.evenkeel.api;

import java.util.Optional;

/** What a plugin may read while it prepares for a pod. */
public interface Context {
    Cluster cluster();

    /** The policy that governs the pod. */
    Optional<PlacementPolicy> policy();

    /** This plugin's arguments from that policy. */
    Arguments arguments();

    /** The pods that share the pod's controller and Services, which soft spreading keeps apart; empty if it has neither. */
    Optional<PodQuery> siblings();
}
