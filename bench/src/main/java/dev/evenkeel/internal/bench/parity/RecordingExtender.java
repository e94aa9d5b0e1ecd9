package dev.evenkeel.internal.bench.parity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * An extender that notes what kube-scheduler offers it, nodes and then victims, and refuses all of it. So nothing is
 * bound or preempted, and every pod is judged against the same cluster.
 */
final class RecordingExtender implements AutoCloseable {
    /** What Evenkeel's message says of a feasible node that it may not use, so that the two messages can be compared. */
    private static final String REFUSAL = "node(s) were not offered";

    private final Vertx vertx = Vertx.vertx();
    private final Map<String, Answer> answersByUid = new HashMap<>();
    private final HttpServer server;
    private int calls;

    RecordingExtender() {
        server = vertx.createHttpServer()
                .requestHandler(this::handle)
                .listen(0, "127.0.0.1")
                .await();
    }

    /** The part of a KubeSchedulerConfiguration that calls this extender. */
    String configuration() {
        return """
                percentageOfNodesToScore: 100
                extenders:
                - {urlPrefix: "http://127.0.0.1:%d", filterVerb: filter, preemptVerb: preempt, nodeCacheCapable: true, httpTimeout: 2m}
                """.formatted(server.actualPort());
    }

    synchronized int calls() {
        return calls;
    }

    /** kube-scheduler does not call when it has nothing to offer. */
    synchronized Answer take(String podUid) {
        return requireNonNullElse(answersByUid.remove(podUid), Answer.nothing());
    }

    private void handle(HttpServerRequest request) {
        request.body().onSuccess(body -> {
            Object reply = reply(requireNonNull(request.path()), Api.JSON.readTree(body.getBytes()));
            request.response().end(Api.JSON.writeValueAsString(reply));
        });
    }

    private synchronized Object reply(String verb, JsonNode arguments) {
        calls++;
        Answer answer =
                answersByUid.computeIfAbsent(arguments.at("/Pod/metadata/uid").asString(), unused -> Answer.nothing());
        if (verb.endsWith("/filter")) {
            arguments.path("NodeNames").forEach(name -> answer.feasible().add(name.asString()));
            return Map.of(
                    "NodeNames", List.of(),
                    "FailedAndUnresolvableNodes",
                            answer.feasible().stream().collect(Collectors.toMap(name -> name, unused -> REFUSAL)));
        }
        for (Map.Entry<String, JsonNode> node :
                arguments.path("NodeNameToMetaVictims").properties()) {
            answer.victims()
                    .put(
                            node.getKey(),
                            new Answer.Eviction(
                                    new TreeSet<>(node.getValue().path("Pods").findValuesAsString("UID")),
                                    node.getValue().path("NumPDBViolations").asInt()));
        }
        return Map.of("NodeNameToMetaVictims", Map.of());
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
