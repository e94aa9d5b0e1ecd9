package dev.evenkeel.internal.plugins.rules;

import static dev.evenkeel.internal.plugins.Scene.HOST;
import static dev.evenkeel.internal.plugins.Scene.ZONE;
import static dev.evenkeel.internal.plugins.Scene.app;
import static dev.evenkeel.internal.plugins.Scene.pod;
import static dev.evenkeel.internal.plugins.Scene.podWith;
import static dev.evenkeel.internal.plugins.Scene.term;
import static dev.evenkeel.internal.plugins.Scene.terminating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.AffinityTerm;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Selector;
import dev.evenkeel.internal.plugins.Case;
import dev.evenkeel.internal.plugins.Scene;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PodAffinityTest {
    private static final Pod DB = pod("db");

    private static AffinityTerm near(String app, String key) {
        return term(false, 0, app, key);
    }

    private static AffinityTerm apart(String app, String key) {
        return term(true, 0, app, key);
    }

    static Stream<Case> cases() {
        Pod foreignDb = DB.withMeta(Meta.of("bank", "db").withLabels(DB.labels()));
        AffinityTerm nearAnyDb = new AffinityTerm(false, 0, app("db"), Set.of(), Selector.EVERYTHING, ZONE);
        return Stream.of(
                new Case(
                        "affinity needs a partner in the domain",
                        new Scene().running(DB, "a1"),
                        podWith("web", near("db", ZONE)),
                        "a1 a2"),
                new Case("without a partner no node will do", new Scene(), podWith("web", near("db", ZONE)), ""),
                new Case(
                        "the first of a group needs only the key",
                        new Scene(),
                        podWith("web", near("web", ZONE)),
                        "a1 a2 b1"),
                new Case(
                        "a partner on a node without the key does not end that",
                        new Scene().running(pod("web"), "x"),
                        podWith("web", near("web", ZONE)),
                        "a1 a2 b1"),
                new Case(
                        "one pod must match all terms",
                        new Scene().running(DB, "a1").running(pod("cache"), "a1"),
                        podWith("web", near("db", ZONE), near("cache", ZONE)),
                        ""),
                new Case(
                        "other namespaces do not count",
                        new Scene().running(foreignDb, "b1"),
                        podWith("web", near("db", ZONE)),
                        ""),
                new Case(
                        "unless the term selects them",
                        new Scene().running(foreignDb, "b1"),
                        podWith("web", nearAnyDb),
                        "b1"),
                new Case(
                        "anti-affinity passes a node without the key",
                        new Scene().running(DB, "a1", "x"),
                        podWith("web", apart("db", ZONE)),
                        "b1 x"),
                new Case(
                        "a terminating pod still repels",
                        new Scene().running(terminating(DB), "a1"),
                        podWith("web", apart("db", HOST)),
                        "a2 b1 x"),
                new Case(
                        "others' anti-affinity binds a pod without terms",
                        new Scene().running(podWith("db", apart("web", ZONE)), "a2"),
                        pod("web"),
                        "b1 x"),
                new Case(
                        "others' affinity and preferences do not",
                        new Scene().running(podWith("db", near("web", ZONE), term(true, 5, "web", ZONE)), "a2"),
                        pod("web"),
                        "a1 a2 b1 x"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void admits(Case row) {
        assertThat(row.scene().admitted(new PodAffinity(), row.pod())).isEqualTo(row.expected());
    }

    @Test
    void aPreparedCheckSeesARepellingPodThatArrivesLater() {
        Scene scene = new Scene().running(pod("web"), "x");
        Check check = scene.check(new PodAffinity(), pod("web"));
        assertThat(check.admits(scene.at("a1")).allowed()).isTrue();
        scene.running(podWith("db", apart("web", HOST)), "a1");
        assertThat(check.admits(scene.at("a1")).reasons())
                .containsExactly("node(s) didn't satisfy existing pods anti-affinity rules");
    }

    @Test
    void podsThatRepelEachOtherHaveRoomForOne() {
        Pod web = podWith("web", apart("web", ZONE));
        assertThat(new Scene().running(web, "b1").room(new PodAffinity(), web))
                .containsExactly(1, 1, 0, Check.UNLIMITED);
    }

    @Test
    void breachCountsHostsWithoutAPartner() {
        Pod web = podWith("web", near("db", HOST));
        Scene scene = new Scene().running(web, "a1", "a2", "b1").running(DB, "a1");
        assertThat(scene.check(new PodAffinity(), web).breach(List.of(scene.at("a1"), scene.at("a2"), scene.at("b1"))))
                .isEqualTo(2);
    }

    @Test
    void aPodIsNotItsOwnPartnerUnlessItIsTheOnlyOne() {
        Pod web = podWith("web", near("web", ZONE));
        Scene scene = new Scene().running(web, "b1");
        Check check = scene.check(new PodAffinity(), web);
        assertThat(check.breach(List.of(scene.at("b1")))).isZero();
        scene.running(web, "a1", "a2");
        assertThat(check.breach(List.of(scene.at("a1"), scene.at("a2"), scene.at("b1"))))
                .isEqualTo(1);
    }
}
