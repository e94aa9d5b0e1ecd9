package dev.evenkeel.internal.kube;

import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.internal.decode.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads a whole cluster once. It needs only {@code list}, and only on nodes, pods and Services. */
public final class ClusterReader {
    /**
     * What was read.
     *
     * @param forbidden kinds that we may not list, so that the result may lack something
     * @param absent kinds that the server does not have, such as policies without their CRD
     * @param failed optional kinds that the server could not list, as when a conversion webhook is down
     * @param unreadable objects that could not be decoded, such as invalid policies
     */
    public record Listing(
            List<ClusterObject> objects,
            List<ResourceKind> forbidden,
            List<ResourceKind> absent,
            List<ResourceKind> failed,
            List<Sighting> unreadable) {

        /** A line for each thing that the result lacks. */
        public List<String> warnings() {
            List<String> warnings = new ArrayList<>();
            lacking("no permission to list ", forbidden).ifPresent(warnings::add);
            lacking("the server failed to list ", failed).ifPresent(warnings::add);
            unreadable.forEach(sighting -> warnings.add("passed over " + sighting.complaint()));
            return warnings;
        }

        private static Optional<String> lacking(String why, List<ResourceKind> kinds) {
            return kinds.isEmpty()
                    ? Optional.empty()
                    : Optional.of(why + ResourceKind.resources(kinds) + "; the result does not take them into account");
        }
    }

    private ClusterReader() {}

    /** Throws {@link KubeException} if the server cannot be reached or refuses an essential kind. */
    public static Listing read(Credentials credentials) {
        try (Connection connection = new Connection(credentials)) {
            return read(connection);
        }
    }

    private static Listing read(Connection connection) {
        record Pending(
                ResourceKind kind,
                CompletableFuture<PagedList.Result<Sighting>> result,
                CompletableFuture<Boolean> served) {}
        List<Pending> lists = new ArrayList<>();
        for (ResourceKind kind : ResourceKind.listed()) {
            CompletableFuture<PagedList.Result<Sighting>> result = PagedList.of(connection, kind);
            CompletableFuture<Boolean> served = result.thenApply(PagedList.Result::reply)
                    .thenCompose(answer -> answer.status() == Reply.FORBIDDEN
                            ? Discovery.serves(connection, kind)
                            : CompletableFuture.completedFuture(answer.status() != Reply.NOT_FOUND));
            lists.add(new Pending(kind, result, served));
        }
        Listing listing = new Listing(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Pending list : lists) {
            PagedList.Result<Sighting> result = KubeException.await(list.result());
            Reply reply = result.reply();
            if (reply.ok()) {
                result.items().forEach(item -> add(item, listing));
            } else if (!list.kind().essential() && !KubeException.await(list.served())) {
                listing.absent().add(list.kind());
            } else if (!list.kind().essential() && reply.status() == Reply.FORBIDDEN) {
                listing.forbidden().add(list.kind());
            } else if (list.kind().optional()) {
                listing.failed().add(list.kind());
            } else {
                throw KubeException.failed(connection, "list " + list.kind().resource(), reply);
            }
        }
        return listing;
    }

    private static void add(Sighting item, Listing listing) {
        if (item.object() != null) {
            listing.objects().add(item.object());
        }
        if (item.problem() != null) {
            listing.unreadable().add(item);
        }
    }
}
