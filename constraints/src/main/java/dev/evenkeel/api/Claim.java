package dev.evenkeel.api;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolumeClaim.
 *
 * @param accessModes as the API spells them, such as {@link #READ_WRITE_ONCE}
 * @param storageClass empty for none
 * @param block true for {@code volumeMode: Block}
 * @param selector the volumes that it accepts; {@link Selector#EVERYTHING} when unset
 * @param attributesClass empty for none
 * @param lost whether its volume has gone
 */
public record Claim(
        Meta meta,
        Set<String> accessModes,
        String storageClass,
        long requestBytes,
        boolean block,
        Selector selector,
        String attributesClass,
        @Nullable String volumeName,
        boolean lost)
        implements StorageObject {
    public static final String READ_WRITE_ONCE = "ReadWriteOnce";
    public static final String READ_WRITE_ONCE_POD = "ReadWriteOncePod";
    public static final String BIND_COMPLETED_ANNOTATION = "pv.kubernetes.io/bind-completed";

    /** Names the node for which the claim's volume is to be provisioned. */
    public static final String SELECTED_NODE_ANNOTATION = "volume.kubernetes.io/selected-node";

    public Claim {
        accessModes = Set.copyOf(accessModes);
    }

    /** An unbound claim for a file system. */
    public static Claim of(Meta meta, Set<String> accessModes, String storageClass, long requestBytes) {
        return new Claim(meta, accessModes, storageClass, requestBytes, false, Selector.EVERYTHING, "", null, false);
    }

    /** A volume's name alone is only a wish until the volume controller confirms it. */
    public boolean bound() {
        return volumeName != null && annotations().containsKey(BIND_COMPLETED_ANNOTATION);
    }

    public Claim withMeta(Meta meta) {
        return new Claim(
                meta, accessModes, storageClass, requestBytes, block, selector, attributesClass, volumeName, lost);
    }

    public Claim withVolumeName(@Nullable String volumeName) {
        return new Claim(
                meta, accessModes, storageClass, requestBytes, block, selector, attributesClass, volumeName, lost);
    }
}
