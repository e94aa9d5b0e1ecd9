package dev.evenkeel.internal.policy;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.internal.json.Field;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

final class Policies {
    static final YAMLMapper YAML = new YAMLMapper();
    static final Meta META = Meta.of("edge", "gateway");

    private Policies() {}

    static JsonNode frozen() {
        return YAML.readTree(Path.of("src/test/resources/frozen-v1alpha1.yaml"));
    }

    static JsonNode withSpec(String spec) {
        return YAML.readTree("spec: {" + spec + "}");
    }

    static PlacementPolicy parse(JsonNode object) {
        return PolicyParser.parse(Field.root(object), META);
    }
}
