package dev.evenkeel.internal.http;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** Reads request bodies within limits on each one's size and time, and on the memory that large ones hold together. */
public final class Bodies {
    /** Above 5,000 names of the usual length, so that those requests are never turned away for the sake of others. */
    static final int LARGE_BYTES = 512 << 10;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final int limit;
    private final AtomicLong heldByLarge = new AtomicLong();

    public Bodies(int limit) {
        this.limit = limit;
    }

    /** Fails with {@link Refused} as soon as a limit is known to be passed. */
    Future<byte[]> read(RoutingContext exchange) {
        HttpServerRequest request = exchange.request();
        // The HTTP decoder has refused a length that is not a number.
        long declared = Long.parseLong(Objects.requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_LENGTH), "0"));
        if (declared > limit) {
            return Future.failedFuture(tooLarge());
        }
        Reading reading = new Reading(declared);
        long timer = exchange.vertx()
                .setTimer(
                        PATIENCE.toMillis(),
                        unused -> reading.fail(new Refused(408, "the body took too long to arrive")));
        exchange.addEndHandler(unused -> {
            exchange.vertx().cancelTimer(timer);
            reading.fail(Refused.malformed("the connection was closed"));
            heldByLarge.addAndGet(-reading.charged);
            reading.charged = 0;
        });
        request.handler(reading::append)
                .exceptionHandler(broken -> reading.fail(Refused.malformed("the body broke off")))
                .endHandler(unused -> reading.finish());
        if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
            request.response().writeContinue();
        }
        return reading.result.future();
    }

    private Refused tooLarge() {
        return new Refused(
                413, "the body is larger than " + limit + " bytes; set nodeCacheCapable, or raise --max-request-bytes");
    }

    private final class Reading {
        final Promise<byte[]> result = Promise.promise();
        long charged;
        private final long declared;
        private byte[] bytes;
        private int length;

        Reading(long declared) {
            this.declared = declared;
            this.bytes = new byte[declared <= LARGE_BYTES ? (int) declared : 0];
        }

        void append(Buffer chunk) {
            long needed = (long) length + chunk.length();
            if (needed > limit) {
                fail(tooLarge());
            } else if (!result.future().isComplete() && (needed <= bytes.length || grow(needed))) {
                chunk.getBytes(bytes, length);
                length = (int) needed;
            }
        }

        /** Memory follows the bytes that arrive, not the length that was claimed. */
        private boolean grow(long needed) {
            int capacity = (int) Math.min(2 * needed, declared > 0 ? declared : limit);
            if (capacity > LARGE_BYTES) {
                long held = heldByLarge.addAndGet(capacity - charged);
                charged = capacity;
                if (held > 2L * limit) {
                    fail(new Refused(429, "too many large requests at once"));
                    return false;
                }
            }
            bytes = Arrays.copyOf(bytes, capacity);
            return true;
        }

        void finish() {
            if (!result.future().isComplete()) {
                result.complete(length == bytes.length ? bytes : Arrays.copyOf(bytes, length));
            }
        }

        void fail(Refused why) {
            bytes = new byte[0];
            result.tryFail(why);
        }
    }
}
