package dev.evenkeel.internal.bench.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/**
 * One node's pods, run inside its network namespace. Each is a listener that answers with the pod's name, and has {@link PodCounters}. Reads
 * {@code start IP PORT NAME} and {@code stop IP} from standard input, and echoes each line once it is done.
 */
final class PodServer {
    static final String READY = "ready for pods";

    private static final int BACKLOG = 1024;

    private PodServer() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, ServerSocket> listeners = new HashMap<>();
        PodCounters counters = new PodCounters();
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        System.out.println(READY);
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            String[] words = order.split(" ", -1);
            ServerSocket previous = listeners.remove(words[1]);
            if (previous != null) {
                previous.close();
            }
            if (words[0].equals("start")) {
                ServerSocket listener =
                        new ServerSocket(Integer.parseInt(words[2]), BACKLOG, InetAddress.getByName(words[1]));
                listeners.put(words[1], listener);
                LongAdder accepted = counters.startAt(words[1], words[3]);
                Thread.ofPlatform().daemon().start(() -> answer(listener, words[3], accepted));
            }
            System.out.println(order);
        }
        // The counters' server would outlive the rig.
        System.exit(0);
    }

    private static void answer(ServerSocket listener, String name, LongAdder accepted) {
        while (!listener.isClosed()) {
            try (Socket connection = listener.accept()) {
                accepted.increment();
                connection.getOutputStream().write((name + "\n").getBytes(UTF_8));
            } catch (IOException e) {
                System.out.println(name + ": " + e.getMessage());
            }
        }
    }
}
