package dev.evenkeel.internal.extender;

import static dev.evenkeel.internal.extender.Desk.json;
import static dev.evenkeel.internal.extender.Desk.offering;
import static dev.evenkeel.internal.extender.Desk.offeringWhole;
import static dev.evenkeel.internal.extender.Desk.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AdvisorTest {
    private static final List<String> NODES = List.of("n1", "n2", "n3", "n4", "n5", "n6");
    private static final String ONE_PER_NODE = "'antiAffinity':{'topologyKey':'kubernetes.io/hostname'},";

    private final Desk desk = new Desk(NODES, new FailsForBadPods());

    private static final class FailsForBadPods implements Rule {
        @Override
        public String name() {
            return "touchy";
        }

        @Override
        public Optional<Check> prepare(Pod pod, Context context) {
            if (pod.labels().get("app").equals("bad")) {
                throw new IllegalStateException("no");
            }
            return Optional.empty();
        }
    }

    @BeforeEach
    void aGatewayOfTen() {
        desk.seesWorkload("gw", 10);
        desk.seesLocalService("gw");
    }

    @AfterEach
    void countsAreTrue() {
        assertThat(desk.state.recount()).isEmpty();
    }

    @ParameterizedTest(name = "watched: {0}, whole nodes: {1}")
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void aBurstComesOutEvenBeforeAnyPodIsBound(boolean watched, boolean whole) {
        for (int i = 0; i < 10; i++) {
            String pod = pod("gw-" + i, "");
            if (watched) {
                desk.sees("Pod", pod);
            }
            String request = whole ? offeringWhole(pod, NODES) : offering(pod, NODES);
            desk.ask("filter", request);
            assertThat(desk.ask("prioritize", request))
                    .singleElement()
                    .satisfies(
                            winner -> assertThat(winner.path("Score").asInt()).isEqualTo(10));
        }
        assertThat(desk.counts()).containsExactlyInAnyOrder(2, 2, 2, 2, 2, 0);
    }

    @Test
    void aPodThatIsNotBalancedPassesThrough() {
        String request = offering(pod("job-0", ""), List.of("n2", "unheard-of"));
        assertThat(desk.ask("filter", request)).isEqualTo(json("{'NodeNames':['n2','unheard-of']}"));
        assertThat(desk.ask("prioritize", request)).isEmpty();
        assertThat(desk.counts()).containsOnly(0);
    }

    @Test
    void neitherBalanceNorKubernetesOwnRulesRefuseANode() {
        desk.seesBound("gw-0", "n1");
        String pod = pod("gw-1", "'nodeSelector':{'label':'that our view lacks'},");
        assertThat(desk.ask("filter", offering(pod, NODES)).path("NodeNames")).hasSize(6);
        assertThat(winner(pod, NODES)).isIn(NODES);
    }

    @Test
    void aPodWithDeviceClaimsIsBalancedLikeAnyOther() {
        for (int i = 0; i < 10; i++) {
            winner(pod("gw-" + i, "'resourceClaims':[{'name':'gpu','resourceClaimName':'gpu'}],"), NODES);
        }
        assertThat(desk.counts()).containsExactlyInAnyOrder(2, 2, 2, 2, 2, 0);
    }

    @Test
    void aPolicysRuleRefusesNodesInTheFormThatTheyCameIn() {
        desk.seesPolicy("gw", ONE_PER_NODE);
        desk.seesBound("gw-0", "n2");
        List<String> offered = List.of("n1", "n2", "n3", "new");
        JsonNode names = desk.ask("filter", offering(pod("gw-1", ""), offered));
        JsonNode whole = desk.ask("filter", offeringWhole(pod("gw-1", ""), offered));

        assertThat(names.path("NodeNames")).isEqualTo(json("['n1','n3']"));
        assertThat(whole.path("Nodes").path("items")).containsExactly(json(Desk.node("n1")), json(Desk.node("n3")));
        for (JsonNode reply : List.of(names, whole)) {
            assertThat(reply.path("FailedNodes").path("n2").asString())
                    .contains("anti-affinity of PlacementPolicy ns/gw");
            assertThat(reply.path("FailedAndUnresolvableNodes").propertyNames()).containsExactly("new");
        }
    }

    @Test
    void theLastNodeIsReservedByFilterSinceNoPrioritizeFollows() {
        desk.seesPolicy("gw", ONE_PER_NODE);
        assertThat(desk.ask("filter", offering(pod("gw-0", ""), List.of("n1"))).path("NodeNames"))
                .hasSize(1);
        assertThat(desk.ask("filter", offering(pod("gw-1", ""), List.of("n1"))).path("NodeNames"))
                .isEmpty();
        assertThat(desk.ask("filter", offering(pod("gw-0", ""), List.of("n1"))).path("NodeNames"))
                .as("a pod that is tried again does not meet its own reservation")
                .hasSize(1);
    }

    @ParameterizedTest(name = "watched: {0}")
    @ValueSource(booleans = {true, false})
    void theWatchCorrectsAReservationAndTimeEndsOne(boolean watched) {
        for (String name : List.of("gw-0", "gw-1", "gw-2")) {
            if (watched) {
                desk.sees("Pod", pod(name, ""));
            }
            winner(pod(name, ""), List.of("n1"));
        }
        desk.seesBound("gw-0", "n1");
        desk.seesBound("gw-1", "n6");
        desk.passes(Desk.LIFETIME.minusSeconds(1));
        assertThat(desk.counts()).containsExactly(2, 0, 0, 0, 0, 1);

        desk.passes(Duration.ofSeconds(1));
        assertThat(desk.counts()).containsExactly(1, 0, 0, 0, 0, 1);
        assertThat(List.of("confirmed", "corrected", "expired"))
                .allMatch(outcome -> desk.meters
                                .counter("evenkeel.extender.reservations.ended", "outcome", outcome)
                                .count()
                        == 1);
    }

    @Test
    void aDeletedPodGivesUpItsNodeAndABoundOneReservesNoOther() {
        desk.sees("Pod", pod("gw-0", ""));
        winner(pod("gw-0", ""), NODES);
        desk.seesDeleted("gw-0");
        desk.seesBound("gw-1", "n6");
        winner(pod("gw-1", ""), List.of("n1", "n2"));
        assertThat(desk.counts()).containsExactly(0, 0, 0, 0, 0, 1);
    }

    @Test
    void aMovesReplacementGoesToItsDestinationIfThatIsOffered() {
        desk.sees("Pod", pod("gw-0", ""));
        desk.moveDestinations.put("gw-0", "n6");
        assertThat(winner(pod("gw-0", ""), NODES)).isEqualTo("n6");
        assertThat(winner(pod("gw-0", ""), List.of("n1", "n2"))).isIn("n1", "n2");
    }

    @Test
    void aPluginThatThrowsIsNamedAndAffectsOnlyThatPod() {
        desk.seesLocalService("bad");
        JsonNode reply = desk.ask("filter", offering(pod("bad-0", ""), NODES));
        assertThat(reply.path("NodeNames")).isEmpty();
        assertThat(reply.path("FailedAndUnresolvableNodes").path("n1").asString())
                .contains("plugin touchy failed");
        assertThat(desk.ask("filter", offering(pod("gw-0", ""), NODES)).path("NodeNames"))
                .hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void preemptionKeepsOnlyTheNodesWhereItWouldHelp(boolean whole) {
        desk.seesPolicy("gw", ONE_PER_NODE);
        List.of("n1", "n2", "n3").forEach(node -> desk.seesBound("job-" + node, node));
        desk.seesBound("gw-0", "n1");
        desk.seesBound("gw-1", "n2");
        UnaryOperator<String> victim = name ->
                "{'Pods':[" + (whole ? pod(name, "") : "{'UID':'uid-" + name + "'}") + "],'NumPDBViolations':1}";
        String victims = ",'NodeNameTo" + (whole ? "" : "Meta") + "Victims':{'n1':" + victim.apply("job-n1") + ",'n2':"
                + victim.apply("gw-1") + ",'n3':" + victim.apply("job-n3") + "}}";

        assertThat(desk.ask("preempt", "{'Pod':" + pod("gw-2", "") + victims))
                .isEqualTo(json("{'NodeNameToMetaVictims':{'n2':{'Pods':[{'UID':'uid-gw-1'}],'NumPDBViolations':1},"
                        + "'n3':{'Pods':[{'UID':'uid-job-n3'}],'NumPDBViolations':1}}}"));
        assertThat(desk.ask("preempt", "{'Pod':" + pod("other-0", "") + victims).path("NodeNameToMetaVictims"))
                .hasSize(3);
        assertThat(desk.counts()).containsExactly(2, 2, 1, 0, 0, 0);
    }

    @Test
    void anAnswerWaitsForWhatTheWatchesHaveYetToReport() {
        String request = offering(pod("api-0", ""), NODES);
        assertThat(desk.waitsFor(request)).as("for the owner").isTrue();
        desk.seesWorkload("api", 3);
        assertThat(desk.waitsFor(request)).as("for a new workload's Service").isTrue();
        desk.seesLocalService("api");
        assertThat(desk.waitsFor(request)).as("for the pod").isTrue();
        desk.sees("Pod", pod("api-0", ""));
        assertThat(desk.waitsFor(request)).isFalse();
    }

    @Test
    void nothingIsWaitedForTwice() {
        desk.seesWorkload("batch", 3);
        assertThat(desk.waitsFor(offering(pod("orphan-0", ""), NODES))).isTrue();
        assertThat(desk.waitsFor(offering(pod("gw-0", ""), NODES))).isTrue();
        desk.passes(Duration.ofSeconds(1));
        assertThat(List.of("orphan-1", "gw-0", "batch-0"))
                .noneMatch(name -> desk.waitsFor(offering(pod(name, ""), NODES)));
    }

    private String winner(String pod, List<String> offered) {
        return desk.ask("prioritize", offering(pod, offered))
                .path(0)
                .path("Host")
                .asString();
    }
}
