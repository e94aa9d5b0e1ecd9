package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancer;

/** A balancer that any stranger's overrules. */
abstract class BuiltInBalancer implements Balancer {
    private final String name;
    private final int order;

    BuiltInBalancer(String name, int order) {
        this.name = name;
        this.order = order;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final int order() {
        return order;
    }
}
