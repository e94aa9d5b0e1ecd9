package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;

/** What balancers share that have no health check, and announce an address from the nodes themselves. */
final class Announcement {
    /** An allowance for the announcer's watch and for the network to follow. No setting in the cluster gives it. */
    private static final int SECONDS = 5;

    /** As for a balancer that is not recognised: the true time is that of whatever caches the addresses. */
    private static final int CLIENT_SECONDS = 20;

    private Announcement() {}

    static Balancing.Builder onLayer2(String name, String reason) {
        return Balancing.of(name, "single-node", reason).everyNode().timings(SECONDS, SECONDS);
    }

    static Balancing.Builder overBgp(String name, String reason) {
        return Balancing.of(name, "per-node", reason)
                .everyNode()
                .timings(SECONDS, SECONDS)
                .assumption("the routers weigh the announcing nodes equally (ECMP), and follow a change within "
                        + SECONDS + " s");
    }

    /** The Service's status lists the address of each node that has a Ready pod, and clients choose among them. */
    static Balancing.Builder inStatus(String name, String reason) {
        return Balancing.of(name, "per-node", reason)
                .timings(CLIENT_SECONDS, CLIENT_SECONDS)
                .assumption("clients use the addresses in the Service's status equally, and follow a change within "
                        + CLIENT_SECONDS + " s");
    }

    /** For an announcer that counts a terminating endpoint for as long as it serves. */
    static void lastsWhileServing(Balancing.Builder balancing, String announcer) {
        balancing.unwarned(
                announcer
                        + " announces from a node until its last pod has stopped serving, so what arrives in the next moments is lost.",
                "Set `externalTrafficPolicy: Cluster`, which hides the client's address; or accept the gap with traffic.fallSeconds: 0 in a PlacementPolicy.");
    }
}
