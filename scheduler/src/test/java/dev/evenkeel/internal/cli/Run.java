package dev.evenkeel.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One command line, run in this process. Tests always name an input: without one it would read the user's cluster. */
record Run(int status, String out, String err) {

    static Run of(String stdin, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Streams streams = new Streams(
                new ByteArrayInputStream(stdin.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                Map.of(),
                false);
        int status = Main.run(streams, args);
        return new Run(status, out.toString(), err.toString());
    }

    JsonNode json() {
        assertThat(status).as(err).isZero();
        return JsonMapper.shared().readTree(out);
    }

    List<JsonNode> list(String field) {
        return json().required(field).valueStream().toList();
    }

    /** One field of each item of a list. */
    List<String> texts(String list, String field) {
        return list(list).stream().map(item -> item.required(field).asString()).toList();
    }

    JsonNode service(String name) {
        return only(list("services"), "name", name);
    }

    double peak(String service, String layout) {
        return service(service).required(layout).required("peak").doubleValue();
    }

    /** Pods per serving node, fullest first. */
    List<Integer> shape(String service, String layout) {
        return nodes(service, layout).values().stream()
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    Map<String, Integer> nodes(String service, String layout) {
        return service(service)
                .required(layout)
                .required("nodes")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, node -> node.getValue().intValue()));
    }

    List<String> codes() {
        return texts("findings", "code");
    }

    JsonNode finding(String code) {
        return only(list("findings"), "code", code);
    }

    String message(String code) {
        return finding(code).required("message").asString();
    }

    String fix(String code) {
        return finding(code).required("fix").asString();
    }

    String severity(String code) {
        return finding(code).required("severity").asString();
    }

    private JsonNode only(List<JsonNode> items, String field, String value) {
        List<JsonNode> found = items.stream()
                .filter(item -> item.required(field).asString().equals(value))
                .toList();
        assertThat(found).as("%s %s in %s", field, value, items).hasSize(1);
        return found.getFirst();
    }
}
