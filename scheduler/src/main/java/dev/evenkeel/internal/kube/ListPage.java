package dev.evenkeel.internal.kube;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiFunction;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * One page of a listing.
 *
 * @param next the token that asks for the next page; empty on the last
 */
record ListPage<T>(List<T> items, String resourceVersion, String next) {
    static final long SIZE = 500;

    /** Items are read on other threads while the next are parsed. The reader is also told the item's kind. */
    static <T> ListPage<T> read(byte[] json, BiFunction<String, JsonNode, T> reader) {
        List<CompletableFuture<T>> items = new ArrayList<>();
        JsonNode metadata = JsonNodeFactory.instance.missingNode();
        String itemKind = "";
        try (JsonParser parser = ApiJson.listParser(json)) {
            parser.nextToken();
            for (String field = parser.nextName(); field != null; field = parser.nextName()) {
                JsonToken value = parser.nextToken();
                if (field.equals("kind")) {
                    itemKind = parser.getString().replaceFirst("List$", "");
                } else if (field.equals("metadata") && value == JsonToken.START_OBJECT) {
                    metadata = ApiJson.readValue(parser);
                } else if (field.equals("items") && value == JsonToken.START_ARRAY) {
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        // Built-in lists name their kind first; custom resources name it in every item.
                        JsonNode item = ApiJson.readValue(parser);
                        String kind = item.path("kind").asString(itemKind);
                        items.add(CompletableFuture.supplyAsync(
                                () -> reader.apply(kind, item), ForkJoinPool.commonPool()));
                    }
                } else {
                    parser.skipChildren();
                }
            }
        } catch (JacksonException e) {
            throw notAList();
        }
        if (metadata.isMissingNode()) {
            throw notAList();
        }
        return new ListPage<>(
                items.stream().map(CompletableFuture::join).toList(),
                metadata.path("resourceVersion").asString(""),
                metadata.path("continue").asString(""));
    }

    private static KubeException notAList() {
        return KubeException.unavailable(
                "the server's answer is not a Kubernetes list; is the address an API server's?");
    }
}
