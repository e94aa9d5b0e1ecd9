package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;

/** The annotation {@code target-group-attributes}, as NLBs and ALBs share it. */
record AwsGroupAttributes(Settings attributes) {
    static final String ANNOTATION = "target-group-attributes";

    static AwsGroupAttributes of(Settings settings) {
        Settings attributes = settings.within(ANNOTATION);
        attributes.harmlessUnder("stickiness.", "target_health_state.");
        return new AwsGroupAttributes(attributes);
    }

    /** Whether the group overrules its balancer on cross-zone balancing. */
    boolean decidesCrossZone() {
        String value = attributes.text(AwsZones.CROSS_ZONE_ATTRIBUTE);
        return !value.isEmpty() && !value.equals("use_load_balancer_configuration");
    }

    boolean crossZone(boolean ofBalancer) {
        return decidesCrossZone() ? attributes.flag(AwsZones.CROSS_ZONE_ATTRIBUTE, ofBalancer) : ofBalancer;
    }

    /** The time over which an ALB raises a new target's share. */
    int slowStartSeconds() {
        return attributes.number("slow_start.duration_seconds", 0, 0, 900);
    }

    void assume(Balancing.Builder balancing) {
        if (attributes.flag("stickiness.enabled", false)) {
            balancing.assumption("sticky clients are many and alike");
        }
        switch (attributes.text("load_balancing.algorithm.type")) {
            case "", "round_robin", "weighted_random" -> {}
            case "least_outstanding_requests" ->
                balancing.assumption("all targets answer equally fast, as the least busy one gets each request");
            default -> attributes.notUnderstood("load_balancing.algorithm.type", "");
        }
    }
}
