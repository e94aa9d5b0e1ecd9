package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderDefaultTest {
    private final ProviderDefault balancer = new ProviderDefault();

    @ParameterizedTest
    @CsvSource({
        "hcloud, hetzner",
        "hrobot, hetzner",
        "oci, oci-lb",
        "ocid1.instance.oc1.phx.abc, oci-lb",
        "digitalocean, digitalocean-network"
    })
    void theNodesTellTheCloud(String provider, String name) {
        assertThat(ServiceSketch.on(provider).behind(balancer).name()).isEqualTo(name);
    }

    @Test
    void aClassOrAnotherProviderIsLeftAlone() {
        assertThat(balancer.recognise(ServiceSketch.on("kind").exposure())).isEmpty();
        assertThat(balancer.recognise(ServiceSketch.on("hcloud")
                        .spec("loadBalancerClass", "other")
                        .exposure()))
                .isEmpty();
    }
}
