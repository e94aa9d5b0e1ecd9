package example.frontdoor;

import dev.evenkeel.api.Balancer;
import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import java.util.Optional;

/** An imaginary in-house balancer. It reaches only the nodes that are wired to it, and acts on three checks. */
public final class FrontDoor implements Balancer {
    private static final String CLASS = "example.com/front-door";
    private static final String WIRED = "example.com/wired";
    private static final String INTERVAL = "example.com/check-seconds";
    private static final int DEFAULT_INTERVAL = 4;
    private static final int CHECKS = 3;

    @Override
    public String name() {
        return "front-door";
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        if (!service.loadBalancerClass().equals(CLASS)) {
            return Optional.empty();
        }
        Balancing.Builder balancing = Balancing.of(name(), "per-node", "the front door")
                .exclusion(node -> !"true".equals(node.labels().get(WIRED)), "are not wired to it");
        String interval = service.annotation(INTERVAL);
        boolean readable = interval.matches("[0-9]{1,4}");
        if (!readable && !interval.isEmpty()) {
            balancing.assumption("it checks every " + DEFAULT_INTERVAL + " s");
            balancing.caveat("The annotation " + INTERVAL + " is not a number.", "Give it in whole seconds.");
        }
        int seconds = CHECKS * (readable ? Integer.parseInt(interval) : DEFAULT_INTERVAL);
        return Optional.of(balancing.timings(seconds, seconds).build());
    }
}
