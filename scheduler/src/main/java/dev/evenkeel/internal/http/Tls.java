package dev.evenkeel.internal.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The PEM files that a server identifies itself and its clients with.
 *
 * @param clientAuthority null if clients need no certificate
 */
public record Tls(Path certificate, Path key, @Nullable Path clientAuthority) {
    private static final Logger log = LoggerFactory.getLogger(Tls.class);
    private static final Duration RELOAD_PERIOD = Duration.ofSeconds(5);

    /** Before the server listens. Renewed files take effect without a restart, and then {@code onReload} runs. */
    public void applyTo(WebServer web, Vertx vertx, Runnable onReload) {
        web.options()
                .setSsl(true)
                .setKeyCertOptions(new PemKeyCertOptions()
                        .setCertPath(certificate.toString())
                        .setKeyPath(key.toString()));
        if (clientAuthority != null) {
            // Requested rather than required, because the kubelet's probes have no certificate.
            web.options()
                    .setClientAuth(ClientAuth.REQUEST)
                    .setTrustOptions(new PemTrustOptions().addCertPath(clientAuthority.toString()));
        }
        AtomicReference<List<Long>> loaded = new AtomicReference<>(modificationTimes());
        vertx.setPeriodic(RELOAD_PERIOD.toMillis(), unused -> {
            List<Long> now = modificationTimes();
            if (!now.equals(loaded.getAndSet(now))) {
                web.reloadCertificates()
                        .onSuccess(done -> log.info("Reloaded {}", certificate))
                        .onSuccess(done -> onReload.run())
                        .onFailure(fault -> log.warn("Keeping the old certificates: {}", fault.toString()));
            }
        });
    }

    /** When the certificate in the file expires. */
    public Instant expiry() {
        try (InputStream pem = Files.newInputStream(certificate)) {
            return ((X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem))
                    .getNotAfter()
                    .toInstant();
        } catch (IOException | CertificateException e) {
            throw new UncheckedIOException(certificate + " is not a PEM certificate", new IOException(e));
        }
    }

    /** The handshake has verified any certificate that was shown. */
    public boolean trusts(HttpServerRequest request) {
        try {
            return clientAuthority == null
                    || !request.connection().peerCertificates().isEmpty();
        } catch (SSLPeerUnverifiedException noCertificate) {
            return false;
        }
    }

    private List<Long> modificationTimes() {
        return Stream.concat(Stream.of(certificate, key), Stream.ofNullable(clientAuthority))
                .map(file -> file.toFile().lastModified())
                .toList();
    }
}
