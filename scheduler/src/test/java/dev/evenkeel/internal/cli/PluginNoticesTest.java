package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginNoticesTest {
    private final ClusterYaml scene = ClusterYaml.withNodes(2).deployment("gw", 2, ClusterYaml.DRAINS);

    @Test
    void aJarThatRegistersNothingIsNamed(@TempDir Path folder) throws IOException {
        jar(folder.resolve("forgotten.jar"), "com/example/Rule.class");
        jar(folder.resolve("registered.jar"), "META-INF/services/dev.evenkeel.api.Plugin");
        Run run = scene.audit("--plugins", folder.toString());

        assertThat(run.status()).isZero();
        assertThat(run.err())
                .hasLineCount(1)
                .contains("forgotten.jar has no META-INF/services/dev.evenkeel.api.Plugin");
    }

    @Test
    void explainSaysWhatEachCostCounts() {
        assertThat(Run.of(scene.yaml(), "explain", "edge/gw", "-").out())
                .contains("least-allocated: millionths of the node's CPU");
    }

    private static void jar(Path file, String entry) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry(entry));
        }
    }
}
