package dev.evenkeel.internal.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CompletionException;

/** One listening socket. Routes may be added before or after it listens. */
public final class WebServer {
    private static final int IDLE_SECONDS = 120;

    private final Vertx vertx;
    private final Router router;
    private final HttpServerOptions options = new HttpServerOptions().setIdleTimeout(IDLE_SECONDS);

    public WebServer(Vertx vertx, String host, int port) {
        this.vertx = vertx;
        this.router = Router.router(vertx);
        options.setHost(host).setPort(port).setHttp2ClearTextEnabled(false);
    }

    public Router router() {
        return router;
    }

    /** To be changed, for TLS, before {@link #listen}. */
    public HttpServerOptions options() {
        return options;
    }

    /** Returns the port, which the system chooses if 0 was asked for. */
    public int listen() {
        try {
            return vertx.createHttpServer(options)
                    .requestHandler(router)
                    .listen()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (RuntimeException e) {
            Throwable cause = e instanceof CompletionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
            String address = options.getHost() + ":" + options.getPort();
            throw new UncheckedIOException(
                    "cannot listen on " + address + ": " + cause.getMessage(), new IOException(cause));
        }
    }
}
