package dev.evenkeel.internal.rebalance;

import dev.evenkeel.internal.kube.Reply;
import dev.evenkeel.internal.kube.Request;
import dev.evenkeel.internal.live.StateThread;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Repeats an eviction that is late. If its write to a disruption budget meets the controller's, the API server sleeps
 * for half a second, while the pod has the load of its evicted neighbours. A second request gets through meanwhile.
 */
final class Hedge {
    private static final int MOST_REPEATS = 3;

    /** An eviction is a read and three writes, so it is late only after several times the quickest write. */
    private static final int WRITES_OF_PATIENCE = 5;

    private static final Duration LEAST_PATIENCE = Duration.ofMillis(30);

    private final StateThread thread;
    private final BiConsumer<Request, Consumer<Reply>> sender;
    private Duration quickestWrite = Duration.ofMillis(100);

    Hedge(StateThread thread, BiConsumer<Request, Consumer<Reply>> sender) {
        this.thread = thread;
        this.sender = sender;
    }

    void noteWrite(Duration took) {
        quickestWrite = Collections.min(List.of(quickestWrite, took));
    }

    /** Passes on the first success of any copy, and the original's failure if that comes before. */
    void send(Request request, Consumer<Reply> then) {
        new Attempt(request, then).send(0);
    }

    private final class Attempt {
        private final Request request;
        private final Consumer<Reply> then;
        private boolean answered;
        private boolean succeeded;

        Attempt(Request request, Consumer<Reply> then) {
            this.request = request;
            this.then = then;
        }

        void send(int repeat) {
            if (answered || repeat > MOST_REPEATS) {
                return;
            }
            sender.accept(request, reply -> {
                if (!succeeded && (reply.ok() || repeat == 0)) {
                    answered = true;
                    succeeded = reply.ok();
                    then.accept(reply);
                }
            });
            Duration patience =
                    Collections.max(List.of(LEAST_PATIENCE, quickestWrite.multipliedBy(WRITES_OF_PATIENCE)));
            thread.after(patience, () -> send(repeat + 1));
        }
    }
}
