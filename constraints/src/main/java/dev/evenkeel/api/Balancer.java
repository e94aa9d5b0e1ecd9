package dev.evenkeel.api;

import java.util.Optional;

/** Knows one kind of load balancer: which Services it serves, and how it treats them. */
public interface Balancer extends Plugin {

    /** Empty unless this balancer serves the Service. The answer is kept until something in the exposure changes. */
    Optional<Balancing> recognise(Exposure service);

    /**
     * True for what provisions Services of type LoadBalancer: it is asked about no others, and the first to answer has
     * the Service. False for what stands in front of a Service of any type, such as an Ingress, and adds a path to it.
     */
    default boolean provisionsServices() {
        return true;
    }

    /** Lower is asked first. The built-in balancers start at 100, so any other overrules them. */
    default int order() {
        return 0;
    }
}
