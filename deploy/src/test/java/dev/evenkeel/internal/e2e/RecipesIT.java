package dev.evenkeel.internal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.internal.bench.cluster.App;
import dev.evenkeel.internal.bench.cluster.Checkout;
import dev.evenkeel.internal.bench.cluster.Command;
import dev.evenkeel.internal.bench.cluster.EvenkeelProcess;
import dev.evenkeel.internal.bench.cluster.KubeBinaries;
import dev.evenkeel.internal.bench.cluster.Nodes;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Each recipe, applied by kubectl to a gateway shaped like the real one, leaves a drain that Evenkeel can read. */
class RecipesIT {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @TempDir
    Path folder;

    @Test
    void envoyGateway() throws IOException {
        String stock = gateway("envoy", "{httpGet: {path: /shutdown/ready, port: 19002}}");
        JsonNode patch =
                recipe("envoy-gateway/envoy-proxy.yaml").at("/spec/provider/kubernetes/envoyDeployment/patch/value");
        String patched = patch(stock, patch);

        assertThat(findings(stock, "envoy-gateway")).contains("drain-too-short");
        assertThat(findings(patched, "envoy-gateway")).doesNotContain("drain-too-short");
        assertThat(patched).doesNotContain("schedulerName", "httpGet");
    }

    @Test
    void ingressNginx() throws IOException {
        String stock = gateway("controller", "{exec: {command: [/wait-shutdown]}}");
        String hook = recipe("ingress-nginx/values.yaml")
                .at("/controller/lifecycle/preStop")
                .toString();
        String patched = patch(gateway("controller", hook), recipe("ingress-nginx/scheduler-name.yaml"));

        assertThat(findings(stock, "ingress-nginx")).contains("drain-too-short");
        assertThat(findings(patched, "ingress-nginx")).doesNotContain("drain-too-short");
        assertThat(patched).contains("schedulerName: evenkeel");
    }

    private static String gateway(String container, String preStop) {
        return """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: gateway}
                spec:
                  selector: {matchLabels: {app: gateway}}
                  template:
                    metadata: {labels: {app: gateway}}
                    spec:
                      nodeName: a1
                      terminationGracePeriodSeconds: 300
                      containers: [{name: %s, lifecycle: {preStop: %s}}]
                """.formatted(container, preStop);
    }

    private static JsonNode recipe(String file) throws IOException {
        return YAML.unmarshal(Files.readString(Checkout.path("deploy/recipes/" + file)), ObjectNode.class);
    }

    private String patch(String deployment, JsonNode patch) throws IOException {
        Prerequisites.assume(() -> KubeBinaries.path("kubectl"));
        Path file = Files.writeString(folder.resolve("stock.yaml"), deployment);
        return Command.run(
                        KubeBinaries.path("kubectl").toString(),
                        "patch",
                        "--local",
                        "-f",
                        file.toString(),
                        "-p",
                        patch.toString(),
                        "-o",
                        "yaml")
                .orThrow();
    }

    /** Also reads the recipe's policy, which an invalid one would not survive. */
    private String findings(String deployment, String recipe) throws IOException {
        String cluster = String.join(
                "\n---\n", deployment, YAML.asYaml(App.named("gateway").service()), YAML.asYaml(Nodes.node("a1", "a")));
        String input =
                Files.writeString(folder.resolve("cluster.yaml"), cluster).toString();
        String policy =
                Checkout.path("deploy/recipes/" + recipe + "/policy.yaml").toString();
        return JsonMapper.shared()
                .readTree(EvenkeelProcess.run("audit", input, policy, "-o", "json")
                        .orThrow())
                .get("findings")
                .toString();
    }
}
