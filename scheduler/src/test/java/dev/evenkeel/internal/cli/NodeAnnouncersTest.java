package dev.evenkeel.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Balancers that send to some nodes only, from the input to the report. */
class NodeAnnouncersTest {
    private static Run run(String command, String name) {
        return Run.of("", command, "src/test/resources/cases/" + name + ".yaml", "-o", "json");
    }

    @Test
    void ciliumsClassNamesLayer2() {
        Run audit = run("audit", "cilium-l2-class");

        assertThat(audit.service("gw").required("split").asString()).isEqualTo("single-node");
        assertThat(audit.peak("gw", "current")).isEqualTo(3);
        assertThat(audit.texts("findings", "message")).anyMatch(message -> message.contains("without regard to pods"));
    }

    @Test
    void metalLbsObjectsNameLayer2() {
        Run audit = run("audit", "metallb-l2-objects");

        assertThat(audit.service("gw").required("split").asString()).isEqualTo("single-node");
        assertThat(audit.peak("gw", "current")).isEqualTo(6);
    }

    @Test
    void podsMoveOnlyAmongTheNodesThatHetznerTargets() {
        Run plan = run("plan", "hetzner-node-selector");

        assertThat(plan.nodes("gw", "planned")).isEqualTo(Map.of("edge1", 2, "edge2", 2));
        assertThat(plan.texts("moves", "to")).containsExactly("edge2");
    }
}
