package dev.evenkeel.internal.bench.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Serves each pod's count of connections at its own address, under the names that the common gateways use. */
final class PodCounters {
    static final int PORT = 9100;

    /** The last two are what the ready-made queries must leave out. */
    private static final String PAGE = """
        envoy_listener_downstream_cx_total{envoy_listener_address="0.0.0.0_10080"} COUNT
        istio_requests_total{reporter="source"} COUNT
        nginx_ingress_controller_nginx_process_connections_total{controller_namespace="default",controller_pod="NAME",state="accepted"} COUNT
        traefik_entrypoint_requests_total{entrypoint="web"} COUNT
        haproxy_frontend_connections_total{proxy="http"} COUNT
        container_cpu_usage_seconds_total{container="main"} COUNTe-2
        envoy_listener_downstream_cx_total{envoy_listener_address="0.0.0.0_19001"} CLOCK
        container_cpu_usage_seconds_total{container=""} CLOCK
        """;

    private record Counted(String name, LongAdder accepted) {}

    private final Map<String, Counted> byAddress = new ConcurrentHashMap<>();

    /** It listens on every address of the node's own network namespace. */
    PodCounters() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(PORT), 0);
        server.createContext("/metrics", exchange -> {
            try (exchange) {
                Counted pod =
                        byAddress.get(exchange.getLocalAddress().getAddress().getHostAddress());
                exchange.getResponseHeaders().add("Content-Type", "text/plain; version=0.0.4");
                exchange.sendResponseHeaders(pod == null ? 404 : 200, 0);
                if (pod != null) {
                    String page = PAGE.replace("COUNT", pod.accepted.toString())
                            .replace("NAME", pod.name)
                            .replace("CLOCK", Long.toString(System.currentTimeMillis()));
                    exchange.getResponseBody().write(page.getBytes(UTF_8));
                }
            }
        });
        server.start();
    }

    LongAdder startAt(String address, String name) {
        Counted pod = new Counted(name, new LongAdder());
        byAddress.put(address, pod);
        return pod.accepted;
    }
}
