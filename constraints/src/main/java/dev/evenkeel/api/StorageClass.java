package dev.evenkeel.api;

import java.util.List;

/**
 * A StorageClass.
 *
 * @param waitsForConsumer true for {@code volumeBindingMode: WaitForFirstConsumer}
 * @param allowedTopologies alternatives, of which one must match the node's labels; empty for anywhere
 */
public record StorageClass(Meta meta, String provisioner, boolean waitsForConsumer, List<Selector> allowedTopologies)
        implements StorageObject {
    /** The provisioner of a class whose volumes are all made by hand. */
    public static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";

    public StorageClass {
        allowedTopologies = List.copyOf(allowedTopologies);
    }
}
