package dev.evenkeel.internal.bench.parity;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The API server as plain JSON, so that both schedulers read exactly what it stored. */
final class Api {
    static final JsonMapper JSON = JsonMapper.shared();

    private static final int WRITES_IN_FLIGHT = 8;

    private final KubernetesClient client;

    Api(KubernetesClient client) {
        this.client = client;
    }

    /** Returns the objects as they were created, in the order of their drafts. */
    List<JsonNode> create(List<Draft> drafts) {
        try (ExecutorService writers = Executors.newFixedThreadPool(WRITES_IN_FLIGHT)) {
            List<CompletableFuture<JsonNode>> writes = drafts.stream()
                    .map(draft -> CompletableFuture.supplyAsync(() -> create(draft), writers))
                    .toList();
            return writes.stream().map(CompletableFuture::join).toList();
        }
    }

    /** Every object of a type, each with its kind, which a list leaves out. */
    List<JsonNode> list(Draft.Type type) {
        return JSON.readTree(client.raw(type.path("")))
                .path("items")
                .valueStream()
                .<JsonNode>map(item ->
                        ((ObjectNode) item).put("apiVersion", type.apiVersion).put("kind", type.kind))
                .toList();
    }

    /** In one request, since there are many. */
    void deletePods(String namespace) {
        client.raw(Draft.Type.POD.path(namespace), "DELETE", "{\"gracePeriodSeconds\":0}");
    }

    private JsonNode create(Draft draft) {
        String collection = draft.type().path(draft.namespace());
        ObjectNode created =
                (ObjectNode) JSON.readTree(client.raw(collection, "POST", JSON.writeValueAsString(draft.body())));
        String path = collection + "/" + draft.name();
        if (draft.status() != null) {
            created.withObjectProperty("status").setAll(JSON.<ObjectNode>valueToTree(draft.status()));
            client.raw(path + "/status", "PUT", created.toString());
        }
        if (draft.terminating()) {
            client.raw(path, "DELETE", "{\"gracePeriodSeconds\":3600}");
        }
        return created;
    }
}
