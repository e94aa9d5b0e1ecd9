package dev.evenkeel.internal.kube;

import dev.evenkeel.internal.decode.ResourceKind;
import java.util.concurrent.CompletableFuture;

/** RBAC refuses a kind that the server does not even have. Discovery, which is open to every account, tells the two apart. */
final class Discovery {
    private Discovery() {}

    /** Never fails: in doubt the kind is taken to be there. */
    static CompletableFuture<Boolean> serves(ApiServer server, ResourceKind kind) {
        return server.get(kind.discoveryPath())
                .thenApply(reply -> reply.ok()
                        ? reply.json()
                                .path("resources")
                                .valueStream()
                                .anyMatch(resource ->
                                        resource.path("name").asString("").equals(kind.plural()))
                        : reply.status() != Reply.NOT_FOUND);
    }
}
