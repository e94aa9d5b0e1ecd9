package dev.evenkeel.internal.kube;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the API server's JSON. */
final class ApiJson {
    private static final JsonMapper MAPPER = JsonMapper.shared();
    private static final ObjectReader TREES =
            MAPPER.readerFor(JsonNode.class).without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** These two fields are half an object's size, and no rule reads them. */
    private static final TokenFilter OBJECT = new Fields(
            null, Map.of("metadata", new Fields("managedFields", Map.of()), "status", new Fields("images", Map.of())));

    private static final TokenFilter LIST_OR_EVENT = new Fields(null, Map.of("items", OBJECT, "object", OBJECT));

    private ApiJson() {}

    static JsonParser listParser(byte[] json) {
        return filtered(MAPPER.createParser(json));
    }

    static JsonNode readEvent(String json) {
        try (JsonParser parser = filtered(MAPPER.createParser(json))) {
            return readValue(parser);
        }
    }

    /** Reads the value that the parser is at, and no further. */
    static JsonNode readValue(JsonParser parser) {
        return TREES.readValue(parser);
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

    private static JsonParser filtered(JsonParser parser) {
        // With INCLUDE_NON_NULL, Jackson loses the name of the field after a dropped one.
        return new FilteringParserDelegate(parser, LIST_OR_EVENT, TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH, true);
    }

    /** Drops one field of an object, or of each in an array, and filters some others. */
    private static final class Fields extends TokenFilter {
        private final @Nullable String dropped;
        private final Map<String, TokenFilter> filtered;

        Fields(@Nullable String dropped, Map<String, TokenFilter> filtered) {
            this.dropped = dropped;
            this.filtered = filtered;
        }

        @Override
        public @Nullable TokenFilter includeProperty(String name) {
            return name.equals(dropped) ? null : filtered.getOrDefault(name, INCLUDE_ALL);
        }

        @Override
        public boolean includeEmptyObject(boolean contentsFiltered) {
            return true;
        }

        @Override
        public boolean includeEmptyArray(boolean contentsFiltered) {
            return true;
        }
    }
}
