package dev.evenkeel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.evenkeel.internal.json.FieldException;
import dev.evenkeel.internal.json.JsonField;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Walks the CRD's schema and tries each of its constraints on the parser, starting from a policy with every field. */
class SchemaTest {
    private static final JsonNode SPEC = PolicyTexts.YAML
            .readTree(Path.of("../deploy/helm/evenkeel/crds/placementpolicies.yaml"))
            .at("/spec/versions/0/schema/openAPIV3Schema/properties/spec");
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    record Place(String pointer, JsonNode schema, boolean required) {
        @Override
        public String toString() {
            return pointer;
        }
    }

    static Stream<Place> places() {
        return below(new Place("/spec", SPEC, true));
    }

    private static Stream<Place> below(Place place) {
        JsonNode schema = place.schema();
        List<Place> children = new ArrayList<>();
        List<String> required = JsonField.root(schema.path("required")).texts();
        schema.path("properties")
                .forEachEntry((name, child) ->
                        children.add(new Place(place.pointer() + "/" + name, child, required.contains(name))));
        if (schema.has("items")) {
            children.add(new Place(place.pointer() + "/0", schema.get("items"), false));
        }
        if (schema.has("additionalProperties")) {
            String key = PolicyTexts.everyField()
                    .at(place.pointer())
                    .propertyNames()
                    .iterator()
                    .next();
            children.add(new Place(place.pointer() + "/" + key, schema.get("additionalProperties"), false));
        }
        return Stream.concat(Stream.of(place), children.stream().flatMap(SchemaTest::below));
    }

    @ParameterizedTest
    @MethodSource("places")
    void bothKnowTheSameFields(Place place) {
        assertThat(PolicyTexts.everyField().at(place.pointer()).isMissingNode()).isFalse();
        if (place.schema().has("properties")) {
            assertThat(fault(place.pointer() + "/zzzzzzzz", NODES.numberNode(1)))
                    .hasMessageEndingWith("expected one of "
                            + String.join(
                                    ", ",
                                    new TreeSet<>(
                                            place.schema().get("properties").propertyNames())));
        }
    }

    @ParameterizedTest
    @MethodSource("places")
    void bothAcceptTheSameValues(Place place) {
        JsonNode schema = place.schema();
        String at = place.pointer();
        // Whether values may be left out depends on the operator beside them.
        if (!at.endsWith("/values")) {
            assertThat(fault(at, NODES.nullNode()) != null && !at.endsWith("/0"))
                    .as("required")
                    .isEqualTo(place.required());
        }
        JsonNode wrongType = schema.get("type").stringValue().equals("array") ? NODES.objectNode() : NODES.arrayNode();
        assertThat(fault(at, wrongType)).isInstanceOf(FieldException.class);
        if (schema.has("minimum")) {
            long min = schema.get("minimum").longValue();
            long max = schema.get("maximum").longValue();
            assertThat(fault(at, NODES.numberNode(min))).isNull();
            assertThat(fault(at, NODES.numberNode(max))).isNull();
            assertThat(fault(at, NODES.numberNode(min - 1))).isInstanceOf(FieldException.class);
            assertThat(fault(at, NODES.numberNode(max + 1))).isInstanceOf(FieldException.class);
        }
        if (schema.has("enum")) {
            assertThat(fault(at, NODES.stringNode("zzzzzzzz")))
                    .hasMessageEndingWith(String.join(
                            ", ",
                            new TreeSet<>(JsonField.root(schema.get("enum")).texts())));
        }
        if (schema.has("pattern")) {
            for (String text : List.of(
                    "", "a", "A", "a b", "-a", "a.b", "a.io/b", "A/b", "a/b/c", "a".repeat(63), "a".repeat(64))) {
                boolean valid = text.matches(schema.get("pattern").stringValue())
                        && text.length() <= schema.path("maxLength").intValue(Integer.MAX_VALUE);
                assertThat(fault(at, NODES.stringNode(text)) == null).as(text).isEqualTo(valid);
            }
        }
        if (schema.has("default")) {
            assertThat(PolicyTexts.parse(with(at, schema.get("default"))))
                    .isEqualTo(PolicyTexts.parse(with(at, NODES.nullNode())));
        }
    }

    private static Throwable fault(String pointer, JsonNode value) {
        return catchThrowable(() -> PolicyTexts.parse(with(pointer, value)));
    }

    private static JsonNode with(String pointer, JsonNode value) {
        JsonNode policy = PolicyTexts.everyField();
        JsonPointer path = JsonPointer.compile(pointer);
        JsonNode parent = policy.at(path.head());
        if (parent instanceof ArrayNode list) {
            list.set(0, value);
        } else {
            ((ObjectNode) parent).set(path.last().getMatchingProperty(), value);
        }
        return policy;
    }
}
