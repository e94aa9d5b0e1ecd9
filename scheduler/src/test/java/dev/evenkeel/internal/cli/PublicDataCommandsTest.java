package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;

/** The commands on public manifests and cluster dumps, which are kept beside the repository. */
class PublicDataCommandsTest {
    private static final Path DATA = Path.of("../../shared/data");

    @BeforeEach
    void needsTheData() {
        assumeTrue(Files.isDirectory(DATA), "the public manifests and dumps are not beside this checkout");
    }

    @TestFactory
    Stream<DynamicTest> everyInputGivesAnAuditAndAPlanInEveryFormat() throws IOException {
        try (Stream<Path> manifests = Files.list(DATA.resolve("manifests"));
                Stream<Path> dumps = Files.list(DATA.resolve("dumps"))) {
            List<Path> inputs = Stream.concat(manifests, dumps).sorted().toList();
            return inputs.stream().map(input -> DynamicTest.dynamicTest(input.toString(), () -> check(input)));
        }
    }

    @Test
    void aChartAloneGetsItsSplitItsFindingsAndTheWayToNodes() {
        Run audit = run("audit", "manifests/ingress-nginx-aws-nlb.yaml");

        assertThat(audit.service("ingress-nginx-controller").get("splitReason").asString())
                .contains("NLB");
        assertThat(audit.codes()).contains("drain-too-short");
        assertThat(audit.fix("missing-input")).contains("--live", "--add-nodes");
    }

    @Test
    void aDumpsLocalNodePortIsJudged() {
        Run plan = run("plan", "dumps/kurl-3node");

        assertThat(plan.service("envoy").get("split").asString()).isEqualTo("per-node");
        assertThat(plan.shape("envoy", "current")).containsExactly(1, 1, 1);
        assertThat(plan.list("moves")).isEmpty();
        assertThat(plan.list("placements")).isEmpty();
    }

    private static void check(Path input) {
        for (String command : List.of("audit", "plan")) {
            for (String format : List.of("table", "html")) {
                Run run = Run.of("", command, input.toString(), "-o", format);
                assertThat(run.status()).as(run.err()).isZero();
            }
        }
        Run plan = Run.of("", "plan", input.toString(), "-o", "json", "--add-nodes", "extra=3");
        for (JsonNode service : plan.list("services")) {
            JsonNode planned = service.get("planned");
            double total = planned.get("shares")
                    .valueStream()
                    .mapToDouble(JsonNode::doubleValue)
                    .sum();
            assertThat(total).isCloseTo(planned.get("peak").isNull() ? 0 : 1, within(1e-5));
        }
        assertThat(plan.texts("findings", "fix")).noneMatch(String::isBlank);
    }

    private static Run run(String command, String input) {
        return Run.of("", command, DATA.resolve(input).toString(), "-o", "json");
    }
}
