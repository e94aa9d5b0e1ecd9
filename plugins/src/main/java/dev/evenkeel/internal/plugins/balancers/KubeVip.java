package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;

/**
 * kube-vip. Its mode and its kind of election are flags of its own pods, which leave no trace on the Service.
 *
 * <p>Source: kube-vip/kube-vip, {@code watch_services.go}, {@code processor.go} and {@code services.go} in {@code
 * pkg/services}, and {@code pkg/endpoints/providers/endpointslices.go}.
 */
public final class KubeVip extends BuiltInBalancer {
    private static final String PREFIX = "kube-vip.io/";

    public KubeVip() {
        super("kube-vip", 210);
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        Settings settings = new Settings(service, PREFIX);
        String host = settings.text("vipHost");
        boolean named = service.loadBalancerClass().isEmpty()
                ? CloudController.annotates(service, PREFIX)
                : service.loadBalancerClass().startsWith(PREFIX);
        // The class can be renamed, but only kube-vip writes the host.
        if (settings.text("ignore").equals("true") || (!named && host.isEmpty())) {
            return Optional.empty();
        }
        Balancing.Builder balancing = Announcement.onLayer2("kube-vip", "kube-vip")
                .assumption("kube-vip announces by ARP, not over BGP, where the split is per-node")
                .assumption("kube-vip elects a node that holds a pod, as it does with svc_election");
        Announcement.lastsWhileServing(balancing, "kube-vip");
        if (!host.isEmpty()) {
            balancing.announcer(host);
        }
        if (service.local() && service.annotations().containsKey(settings.key("leaseName"))) {
            balancing.caveat(
                    "kube-vip refuses a Service that has a shared lease and externalTrafficPolicy Local.",
                    "Remove the annotation " + settings.key("leaseName")
                            + ", or set `externalTrafficPolicy: Cluster`.");
        }
        return Optional.of(settings.account(balancing).build());
    }
}
