package dev.evenkeel.internal.http;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a verb's request from the socket to its answer, and turns whatever goes wrong into a status and one line. */
public record Routes(Router router, Bodies bodies, MeterRegistry meters) {
    private static final Logger log = LoggerFactory.getLogger(Routes.class);
    private static final int LONGEST_MESSAGE = 500;
    /** Closing a socket that has unread bytes resets it, and the sender might never see its status. */
    private static final long LINGER_MILLIS = 1000;

    private static final Duration[] BUCKETS = IntStream.range(0, 8)
            .mapToObj(bucket -> Duration.ofNanos(250_000L << (2 * bucket)))
            .toArray(Duration[]::new);

    /** {@code admit} may throw {@link Refused} before the body is read, and {@code answer} after. */
    public void post(String verb, Consumer<RoutingContext> admit, Function<byte[], CompletableFuture<Buffer>> answer) {
        Timer answered = Timer.builder("evenkeel.extender.duration")
                .description("Time to answer kube-scheduler")
                .tag("verb", verb)
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
        Counter unanswered = Counter.builder("evenkeel.extender.errors")
                .description("Requests that got an HTTP error in place of an answer")
                .tag("verb", verb)
                .register(meters);
        router.post("/" + verb).handler(exchange -> {
            long start = System.nanoTime();
            handle(exchange, admit, answer)
                    .onSuccess(reply -> {
                        answered.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
                        exchange.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                                .end(reply);
                    })
                    .onFailure(fault -> {
                        unanswered.increment();
                        refuse(exchange, fault);
                    });
        });
    }

    private Future<Buffer> handle(
            RoutingContext exchange,
            Consumer<RoutingContext> admit,
            Function<byte[], CompletableFuture<Buffer>> answer) {
        try {
            admit.accept(exchange);
        } catch (Refused refused) {
            return Future.failedFuture(refused);
        }
        Context context = exchange.vertx().getOrCreateContext();
        return bodies.read(exchange)
                // The event loop also serves the watches and other requests, so it parses only what takes no time.
                .compose(body -> Future.fromCompletionStage(
                        body.length > Bodies.LARGE_BYTES
                                ? CompletableFuture.completedFuture(body).thenComposeAsync(answer)
                                : answer.apply(body),
                        context));
    }

    private static void refuse(RoutingContext exchange, Throwable fault) {
        Throwable cause =
                fault instanceof CompletionException ? Objects.requireNonNullElse(fault.getCause(), fault) : fault;
        int status = cause instanceof Refused refused ? refused.status : 500;
        if (status == 500) {
            log.error("Internal error; please report it", cause);
        }
        HttpServerResponse response = exchange.response();
        if (response.closed()) {
            return;
        }
        if (!exchange.request().isEnded()) {
            response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            exchange.vertx()
                    .setTimer(
                            LINGER_MILLIS,
                            unused -> exchange.request().connection().close());
        }
        String message = status == 500 ? "internal error" : String.valueOf(cause.getMessage());
        response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8")
                .putHeader("X-Content-Type-Options", "nosniff")
                .end(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)) + "\n");
    }
}
