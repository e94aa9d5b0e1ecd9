package dev.evenkeel.internal.cli;

import static dev.evenkeel.internal.cli.ClusterYaml.DRAINS;
import static dev.evenkeel.internal.cli.ClusterYaml.LOCAL_BALANCER;
import static dev.evenkeel.internal.cli.ClusterYaml.ZONE;
import static java.nio.file.Files.writeString;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CommandLineTest {
    private final ClusterYaml uneven = ClusterYaml.withNodes(3).gateway(2, 1);

    @Test
    void anAuditListsEveryServiceWithASelectorAndNoPlan() {
        Run audit = uneven.service("idle", "", "")
                .add("{apiVersion: v1, kind: Service, metadata: {name: manual}, spec: {ports: [{port: 80}]}}")
                .audit();

        assertThat(audit.json().propertyNames()).containsExactly("apiVersion", "kind", "services", "findings");
        assertThat(audit.json().get("kind").asString()).isEqualTo("Audit");
        assertThat(audit.texts("services", "name")).containsExactly("gw", "idle");
        assertThat(audit.service("gw").has("planned")).isFalse();
        assertThat(audit.service("idle").at("/current/peak").isNull()).isTrue();
        assertThat(audit.err()).isEmpty();
    }

    @Test
    void gatesJudgeAnAuditByThePresentAndAPlanByItsEnd() {
        Run failed = uneven.audit("--max-peak", "1.49");

        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).contains("\"Audit\"");
        assertThat(failed.err()).hasLineCount(1).contains("edge/gw at 1.5");
        assertThat(uneven.audit("--max-peak", "1.5").status()).isZero();
        assertThat(uneven.plan("--max-peak", "1").status()).isZero();
        assertThat(uneven.plan("--max-peak", "1", "--max-moves", "0").status()).isEqualTo(1);
        assertThat(uneven.audit("--fail-on", "warning").status()).isEqualTo(1);
        assertThat(uneven.audit("--fail-on", "error").status()).isZero();
        assertThat(uneven.plan("--fail-on", "warning").status()).isZero();
    }

    @Test
    void aSearchThatIsCutShortSaysSo() {
        assertThat(uneven.plan().json().get("search").asString()).isEqualTo("finished");
        assertThat(uneven.plan("--time-limit", "0s").json().get("search").asString())
                .isEqualTo("timed-out");
        assertThat(uneven.run("plan", "--time-limit", "0s").out()).contains("best plan found so far");
    }

    @Test
    void aPodWithNowhereToGoFailsTheErrorGate() {
        ClusterYaml full = new ClusterYaml().nodeWithSlots(1).deployment("gw", 2, DRAINS);

        assertThat(full.plan().status()).isZero();
        assertThat(full.plan("--fail-on", "error").err()).contains("unschedulable on Deployment/edge/gw");
    }

    @Test
    void aNamespaceLimitsWhatIsReportedAndNotWhatIsCounted() {
        String neighbour = "{apiVersion: v1, kind: Pod, metadata: {name: big, namespace: other}, spec: {nodeName: n3, "
                + DRAINS + "}}";
        ClusterYaml scene = ClusterYaml.withNodes(2).nodeWithSlots(1).gateway(2, 1);

        assertThat(scene.plan("-n", "edge").list("moves")).hasSize(1);
        assertThat(scene.plan("-n", "other").list("moves")).isEmpty();
        assertThat(scene.add(neighbour).plan("-n", "edge").list("moves")).isEmpty();
        assertThat(scene.audit("-n", "other").list("services")).isEmpty();
        assertThat(scene.audit("-n", "other").codes()).doesNotContain("uneven-traffic");
        assertThat(scene.audit("-n", "egde", "--max-peak", "1.1").status()).isEqualTo(2);
    }

    @Test
    void aPolicyFileIsLaidOverTheInput(@TempDir Path folder) throws IOException {
        Path policy = writeString(
                folder.resolve("policy.yaml"),
                new ClusterYaml().policy("gw", "traffic: {split: per-pod}").yaml());
        Path notAPolicy = writeString(
                folder.resolve("nodes.yaml"), ClusterYaml.withNodes(1).yaml());

        assertThat(uneven.audit("--policy", policy.toString()).peak("gw", "current"))
                .isEqualTo(1.0);
        assertThat(uneven.audit("--policy", notAPolicy.toString()).err()).contains("holds no PlacementPolicy");
    }

    @Test
    void explainGivesEveryRulesVerdictOnEveryNode() {
        Run explain = ClusterYaml.withNodes(2)
                .node(ZONE + ": a", 0, "taints: [{key: gpu, effect: NoSchedule}]")
                .service("gw", "", LOCAL_BALANCER)
                .running("gw", DRAINS, 2)
                .explain("edge/gw-h1-0");

        List<JsonNode> nodes = explain.list("nodes");
        assertThat(explain.json().get("kind").asString()).isEqualTo("Explanation");
        assertThat(explain.json().get("currentNode").asString()).isEqualTo("n1");
        assertThat(explain.json().get("chosenNode").asString()).isEqualTo("n2");
        assertThat(explain.texts("nodes", "name")).containsExactly("n2", "n1", "n3");
        assertThat(explain.texts("nodes", "feasible")).containsExactly("true", "true", "false");
        assertThat(nodes.getLast().get("rules").toString()).contains("untolerated taint", "Too many pods");
    }

    @Test
    void explainTakesAWorkloadsNameForAPodThatIsYetToCome() {
        ClusterYaml scene = ClusterYaml.withNodes(2).deployment("gw", 2, DRAINS);
        String planned = scene.plan().texts("placements", "pod").getFirst();

        assertThat(scene.explain("edge/gw").texts("nodes", "feasible")).containsExactly("true", "true");
        assertThat(scene.explain("edge/" + planned).json().get("pod").asString())
                .isEqualTo(planned);
        assertThat(scene.explain("edge/nope").status()).isEqualTo(2);
        assertThat(scene.explain("edge/nope").err()).contains("edge/nope", planned);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            audti -                      | did you mean audit
            audit - --max-peek 2         | --max-peak
            audit - -o xml               | table, json, yaml, html
            audit - --max-peak NaN       | 1 or more
            audit - --fail-on info       | warning, error
            audit - --plugins /no/where  | /no/where is not a folder
            audit /no/where.yaml         | /no/where.yaml
            plan - --move-cost -1        | --move-cost
            plan - --max-moves -1        | --max-moves
            plan - --time-limit soon     | 30s
            explain edge/gw-h1-0 - -o html | table, json, yaml
            explain                      | NAMESPACE/POD
            """)
    void misuseIsOneLineAndStatusTwo(String line, String cause) {
        Run run = Run.of(uneven.yaml(), line.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).startsWith("evenkeel: ").contains(cause);
    }

    @Test
    void aDamagedPluginJarIsRefused(@TempDir Path folder) throws IOException {
        writeString(folder.resolve("rule.jar"), "half a download");

        assertThat(uneven.audit("--plugins", folder.toString()).err()).contains("rule.jar is not a readable jar");
    }

    @Test
    void helpVersionAndCompletionGoToStandardOutput() {
        assertThat(Run.of("", "--version").out()).startsWith("evenkeel ");
        assertThat(Run.of("", "plan", "--help").out()).contains("--lose-zone", "--kubeconfig", "Exit status");
        assertThat(Run.of("", "completion", "bash").out()).contains("--max-peak", "complete -F");
    }
}
