package dev.evenkeel.internal.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.function.UnaryOperator;

/** The ceiling for any extender: it parses nothing, passes every node and scores none. */
final class IdleExtender implements AutoCloseable {
    private final HttpServer server;

    IdleExtender() throws IOException {
        // Otherwise each small reply waits for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/filter", exchange -> answer(exchange, IdleExtender::everyNode));
        server.createContext("/prioritize", exchange -> answer(exchange, request -> "[]"));
        server.start();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** kube-scheduler sends the names last. */
    private static String everyNode(String request) {
        return "{" + request.substring(request.indexOf("\"NodeNames\""));
    }

    private static void answer(HttpExchange exchange, UnaryOperator<String> reply) throws IOException {
        try (exchange) {
            byte[] body = reply.apply(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
