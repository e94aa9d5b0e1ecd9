package dev.evenkeel.internal.bench.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.evenkeel.internal.bench.solver.Replay.Move;
import dev.evenkeel.internal.bench.synthetic.Group;
import dev.evenkeel.internal.bench.synthetic.Size;
import dev.evenkeel.internal.bench.synthetic.SyntheticCluster;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final Size POD = Size.ofPod(1_000, 1, 0);

    /** Nodes that hold six pods each, of which the first is full. */
    private static final SyntheticCluster FLEET = new SyntheticCluster(
            Collections.nCopies(3, new Size(6_000, 100, 0, 110)),
            List.of(
                    new Group("a", POD, true, List.of(0, 0, 0, 0, 0)),
                    new Group("b", POD, true, List.of(0, 1)),
                    new Group("background", POD, false, List.of(2))));

    @Test
    void aPodMayTakeTheRoomThatAnEarlierBatchLeft() {
        SyntheticCluster after = Replay.of(FLEET, List.of(move("b-0", 0, 2, 1), move("b-1", 1, 0, 2)), 2);

        assertThat(after.groups().get(1).hosts()).containsExactly(2, 0);
    }

    @Test
    void namesEachKindOfIllegalStep() {
        refuses("no room while the old pods run", move("b-0", 0, 2, 1), move("b-1", 1, 0, 1));
        refuses("leaves a hot spot", move("a-0", 0, 1, 1));
        refuses("may not move", move("background-0", 2, 1, 1));
        refuses("has moved already", move("b-1", 1, 2, 1), move("b-1", 2, 1, 2));
        refuses("starts where the pod is not", move("b-1", 0, 2, 1));
        refuses("another workload", move("b-1", 1, 2, 1), move("a-0", 0, 1, 1));
        refuses("exceed the budget", move("a-0", 0, 1, 1), move("a-1", 0, 1, 1), move("b-1", 1, 2, 2));
    }

    private static void refuses(String fault, Move... moves) {
        assertThatIllegalStateException()
                .isThrownBy(() -> Replay.of(FLEET, List.of(moves), 2))
                .withMessageContaining(fault);
    }

    private static Move move(String pod, int from, int to, int batch) {
        return new Move(pod, SyntheticCluster.nodeName(from), SyntheticCluster.nodeName(to), batch);
    }
}
