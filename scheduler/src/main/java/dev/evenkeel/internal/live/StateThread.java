package dev.evenkeel.internal.live;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that may touch the state. Tasks run in order, and one that throws is logged and harms no other. */
public final class StateThread implements Executor {
    /** A task that has yet to run. */
    @FunctionalInterface
    public interface Alarm {
        void cancel();
    }

    private static final Logger log = LoggerFactory.getLogger(StateThread.class);

    private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("evenkeel-state").factory(), new ThreadPoolExecutor.DiscardPolicy());
    private final Counter faults;
    private volatile long lastTaskAt = System.nanoTime();

    StateThread(MeterRegistry meters) {
        executor.setRemoveOnCancelPolicy(true);
        faults = Counter.builder("evenkeel.internal.errors")
                .description("Unexpected exceptions, each of which is logged")
                .register(meters);
    }

    @Override
    public void execute(Runnable task) {
        executor.execute(() -> guard(task));
    }

    /** Asks a question from another thread. */
    public <T> CompletableFuture<T> call(Supplier<T> question) {
        return CompletableFuture.supplyAsync(question, this);
    }

    public Alarm after(Duration delay, Runnable task) {
        Future<?> scheduled = executor.schedule(() -> guard(task), delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    /** Runs the task again and again, first after one period. */
    public Alarm every(Duration period, Runnable task) {
        Future<?> scheduled = executor.scheduleWithFixedDelay(
                () -> guard(task), period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    void guard(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            report(e);
        }
        lastTaskAt = System.nanoTime();
    }

    public void report(Throwable fault) {
        faults.increment();
        log.error("Internal error; please report it", fault);
    }

    Duration sinceLastTask() {
        return Duration.ofNanos(System.nanoTime() - lastTaskAt);
    }

    void stop() {
        executor.shutdownNow();
    }
}
