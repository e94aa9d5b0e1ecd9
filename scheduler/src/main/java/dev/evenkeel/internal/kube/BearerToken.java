package dev.evenkeel.internal.kube;

import io.fabric8.kubernetes.client.OAuthTokenProvider;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bearer token that is read again every minute, off the threads that send requests. */
final class BearerToken implements OAuthTokenProvider {
    private static final Logger log = LoggerFactory.getLogger(BearerToken.class);
    private static final Duration REFRESH = Duration.ofMinutes(1);

    private final Supplier<String> source;
    private volatile String value;
    private long readAt = System.nanoTime();

    /** An empty token stands for none, and is not read again. */
    BearerToken(String initial, Supplier<String> source) {
        this.value = initial;
        this.source = source;
    }

    @Override
    public synchronized String getToken() {
        if (!value.isEmpty() && System.nanoTime() - readAt > REFRESH.toNanos()) {
            readAt = System.nanoTime();
            Thread.ofPlatform().daemon().name("evenkeel-token").start(this::refresh);
        }
        return value;
    }

    private void refresh() {
        try {
            String fresh = source.get();
            if (!fresh.isEmpty()) {
                value = fresh;
            }
        } catch (RuntimeException e) {
            log.warn("Cannot refresh the API token: {}", KubeException.rootMessage(e));
        }
    }
}
