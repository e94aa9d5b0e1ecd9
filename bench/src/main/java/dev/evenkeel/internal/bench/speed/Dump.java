package dev.evenkeel.internal.bench.speed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** A List laid out as kubectl writes it, with 30 pods to a node and 100 to a Service. */
record Dump(int pods, boolean json) {
    private static final int PODS_PER_NODE = 30;
    private static final int PODS_PER_SERVICE = 100;
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER)
            .enable(YAMLWriteFeature.MINIMIZE_QUOTES, YAMLWriteFeature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS)
            .build();

    int objects() {
        return nodes() + services() + pods;
    }

    void writeTo(Path file) throws IOException {
        JsonNode samples;
        try (InputStream in = requireNonNull(Dump.class.getResourceAsStream("dump-items.yaml"))) {
            samples = YAML.readTree(in);
        }
        String node = item(samples.get("Node"));
        String service = item(samples.get("Service"));
        String pod = item(samples.get("Pod"));
        String comma = json ? "," : "";
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(json ? "{\"apiVersion\": \"v1\", \"items\": [\n" : "apiVersion: v1\nitems:\n");
            for (int index = 0; index < nodes(); index++) {
                out.write(node.replace("NODE", "" + index).replace("ZONE", "" + (index % 3)) + comma);
            }
            for (int index = 0; index < services(); index++) {
                out.write(service.replace("APP", "" + index) + comma);
            }
            for (int index = 0; index < pods; index++) {
                out.write(pod.replace("SERIAL", "" + index)
                        .replace("APP", "" + (index / PODS_PER_SERVICE))
                        .replace("NODE", "" + (index % nodes())));
                out.write(index < pods - 1 ? comma : "");
            }
            out.write(json ? "], \"kind\": \"List\"}\n" : "kind: List\n");
        }
    }

    private String item(JsonNode object) {
        if (!json) {
            return YAML.writeValueAsString(List.of(object));
        }
        DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
        return new JsonMapper()
                .writer()
                .with(new DefaultPrettyPrinter().withObjectIndenter(indenter).withArrayIndenter(indenter))
                .writeValueAsString(object)
                .indent(8);
    }

    private int nodes() {
        return Math.ceilDiv(pods, PODS_PER_NODE);
    }

    private int services() {
        return Math.ceilDiv(pods, PODS_PER_SERVICE);
    }
}
