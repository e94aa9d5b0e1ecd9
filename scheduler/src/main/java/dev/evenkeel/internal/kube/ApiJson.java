package dev.evenkeel.internal.kube;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes the API server's JSON. */
final class ApiJson {
    private static final JsonMapper MAPPER = JsonMapper.shared();

    private ApiJson() {}

    static JsonParser parser(byte[] json) {
        return MAPPER.createParser(json);
    }

    static JsonParser parser(String json) {
        return MAPPER.createParser(json);
    }

    static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    /** A missing node if the bytes are not JSON, as a proxy's error page is not. */
    static JsonNode readOrMissing(byte[] json) {
        try {
            return MAPPER.readTree(json);
        } catch (JacksonException e) {
            return MAPPER.missingNode();
        }
    }

    /** Reads the Kubernetes object at the parser, less the two fields that are half its size and that no rule reads. */
    static ObjectNode readObject(JsonParser parser) {
        ObjectNode object = MAPPER.createObjectNode();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            boolean nested = parser.nextToken() == JsonToken.START_OBJECT;
            if (nested && field.equals("metadata")) {
                object.set(field, readFields(parser, "managedFields"));
            } else if (nested && field.equals("status")) {
                object.set(field, readFields(parser, "images"));
            } else {
                object.set(field, readValue(parser));
            }
        }
        return object;
    }

    private static ObjectNode readFields(JsonParser parser, @Nullable String skipped) {
        ObjectNode object = MAPPER.createObjectNode();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            parser.nextToken();
            if (field.equals(skipped)) {
                parser.skipChildren();
            } else {
                object.set(field, readValue(parser));
            }
        }
        return object;
    }

    private static JsonNode readValue(JsonParser parser) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (parser.currentToken()) {
            case START_OBJECT -> readFields(parser, null);
            case START_ARRAY -> {
                ArrayNode array = nodes.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(readValue(parser));
                }
                yield array;
            }
            case VALUE_STRING -> nodes.stringNode(parser.getString());
            case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
            case VALUE_NULL -> nodes.nullNode();
            default -> parser.readValueAsTree();
        };
    }
}
