package dev.evenkeel.internal.bench.synthetic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The sizes of nodes and pods to draw a cluster from. */
public record Hardware(List<Size> nodes, List<Size> pods) {
    private static final int MAX_PODS = 110;

    /** Small nodes, and pods of which they hold between 4 and 32. */
    public static final Hardware GENERATED = new Hardware(
            List.of(new Size(8_000, 32_768, 0, MAX_PODS), new Size(16_000, 65_536, 0, MAX_PODS)),
            List.of(
                    Size.ofPod(500, 1_024, 0),
                    Size.ofPod(1_000, 2_048, 0),
                    Size.ofPod(1_000, 6_144, 0),
                    Size.ofPod(2_000, 4_096, 0)));

    /** Reads Alibaba's GPU cluster trace of 2023. A pod that shares a GPU there takes a whole one, as in Kubernetes. */
    public static Hardware ofTrace(Path folder) throws IOException {
        return new Hardware(
                read(folder.resolve("openb_node_list_all_node.csv"), "gpu", MAX_PODS),
                read(folder.resolve("openb_pod_list_default.csv"), "num_gpu", 1));
    }

    private static List<Size> read(Path file, String gpuColumn, int pods) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(file + " is missing");
        }
        List<String> lines = Files.readAllLines(file);
        List<String> wanted = List.of("cpu_milli", "memory_mib", gpuColumn);
        List<String> header =
                lines.isEmpty() ? List.of() : List.of(lines.getFirst().split(",", -1));
        if (lines.size() < 2 || !header.containsAll(wanted)) {
            throw new IOException(file + " needs rows with the columns " + String.join(", ", wanted));
        }
        List<Size> sizes = new ArrayList<>();
        for (int line = 1; line < lines.size(); line++) {
            String[] cells = lines.get(line).split(",", -1);
            try {
                long[] amounts = wanted.stream()
                        .mapToLong(column -> Long.parseLong(cells[header.indexOf(column)]))
                        .toArray();
                sizes.add(new Size(amounts[0], amounts[1], amounts[2], pods));
            } catch (NumberFormatException | IndexOutOfBoundsException bad) {
                throw new IOException(file + ":" + (line + 1) + " lacks a whole number in one of " + wanted, bad);
            }
        }
        return sizes;
    }
}
