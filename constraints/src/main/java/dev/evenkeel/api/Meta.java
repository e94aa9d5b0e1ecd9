package dev.evenkeel.api;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object's metadata. {@code uid} and {@code resourceVersion} are empty, and {@code created} is the epoch, for an
 * object that no API server has seen.
 *
 * @param controller the owner reference marked as controller
 * @param deleting whether the object has a deletion timestamp
 */
public record Meta(
        String namespace,
        String name,
        String uid,
        String resourceVersion,
        Map<String, String> labels,
        Map<String, String> annotations,
        @Nullable Owner controller,
        Instant created,
        boolean deleting) {

    /** A reference to an owner in the same namespace. */
    public record Owner(String kind, String name, String uid) {}

    public Meta {
        labels = Map.copyOf(labels);
        annotations = Map.copyOf(annotations);
    }

    public static Meta of(String namespace, String name) {
        return new Meta(namespace, name, "", "", Map.of(), Map.of(), null, Instant.EPOCH, false);
    }

    /** {@code namespace/name}, or the name alone for a cluster-scoped object. */
    public String key() {
        return key(namespace, name);
    }

    public static String key(String namespace, String name) {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    public Meta withName(String name) {
        return new Meta(namespace, name, uid, resourceVersion, labels, annotations, controller, created, deleting);
    }

    public Meta withResourceVersion(String resourceVersion) {
        return new Meta(namespace, name, uid, resourceVersion, labels, annotations, controller, created, deleting);
    }

    public Meta withLabels(Map<String, String> labels) {
        return new Meta(namespace, name, uid, resourceVersion, labels, annotations, controller, created, deleting);
    }

    public Meta withAnnotations(Map<String, String> annotations) {
        return new Meta(namespace, name, uid, resourceVersion, labels, annotations, controller, created, deleting);
    }

    public Meta withController(@Nullable Owner controller) {
        return new Meta(namespace, name, uid, resourceVersion, labels, annotations, controller, created, deleting);
    }

    public Meta withDeleting(boolean deleting) {
        return new Meta(namespace, name, uid, resourceVersion, labels, annotations, controller, created, deleting);
    }
}
