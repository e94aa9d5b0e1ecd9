package dev.evenkeel.internal.rebalance;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.ClusterObject;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.engine.Engine;
import dev.evenkeel.internal.live.Component;
import dev.evenkeel.internal.live.LiveCluster;
import dev.evenkeel.internal.state.NodeSlot;
import dev.evenkeel.internal.state.Resident;
import dev.evenkeel.internal.workload.WorkloadRef;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps balanced workloads even after their first placement.
 *
 * <p>Every replica follows the move records and steers replacements. The leader also works in ticks: it advances the
 * moves in progress and, unless pods are being bound in bulk, surveys what has changed, writes deletion costs, plans,
 * starts batches and reports. Nothing but a few map operations happens as changes arrive.
 */
public final class Rebalancer implements Component {
    private static final Duration TICK = Duration.ofMillis(200);

    private final LiveCluster cluster;
    private final InstantSource clock = InstantSource.system();
    private final Rush rush = new Rush();
    private final Ledger ledger;
    private final Reservations reservations;
    private final Mover mover;
    private final CostKeeper costs;
    private final Survey survey;
    private final Dispatcher dispatcher;
    private final Planning planning;
    private final Publisher publisher;

    public Rebalancer(LiveCluster cluster, int maxMovingWorkloads) {
        String schedulerName = cluster.settings().schedulerName();
        Predicate<Pod> ours =
                pod -> schedulerName == null || schedulerName.equals(pod.spec().schedulerName());
        Engine engine = cluster.engine();
        Journal journal = new Journal(cluster, this::watched, clock);
        ServiceGauges gauges = new ServiceGauges(cluster.meters());
        Clearance clearance = new Clearance(cluster, ours, clock);
        this.cluster = cluster;
        ledger = new Ledger(cluster.state(), clock, ours);
        reservations = new Reservations(engine, ledger, clock);
        mover = new Mover(cluster, ledger, journal, clock);
        costs = new CostKeeper(cluster, journal, ours, () -> cluster.leading() && !rush.isOn(), clock);
        survey = new Survey(engine, gauges, costs, journal, clock);
        dispatcher = new Dispatcher(engine, survey, clearance, mover, maxMovingWorkloads, clock);
        planning = new Planning(cluster, survey, clearance, dispatcher, gauges, journal, ours, clock);
        publisher = new Publisher(cluster, survey, gauges, clearance, clock);
        Gauge.builder("evenkeel.balanced.workloads", () -> survey.workloads().count())
                .description("Workloads that the leader keeps even")
                .register(cluster.meters());
        Gauge.builder("evenkeel.moving.workloads", () -> mover.moving().size())
                .description("Workloads with a move in progress")
                .register(cluster.meters());
        cluster.thread().every(TICK, this::tick);
    }

    @Override
    public void changed(@Nullable ClusterObject before, @Nullable ClusterObject after) {
        if (after instanceof Pod pod) {
            ledger.seen(pod);
            if (before instanceof Pod old && old.nodeName() == null && pod.nodeName() != null) {
                rush.noteBinding();
            }
        } else if (before instanceof Pod pod) {
            ledger.gone(pod);
        }
        ClusterObject object = after != null ? after : before;
        if (object != null && cluster.leading()) {
            survey.mark(object.namespace());
            planning.noteChange();
        }
    }

    @Override
    public @Nullable NodeSlot steer(Resident pod) {
        return reservations.steer(pod);
    }

    @Override
    public void leadershipChanged(boolean leading) {
        // A new leader looks at the backlog first.
        rush.update(true, clock.instant());
        planning.cancel();
        dispatcher.offer(List.of());
        mover.forget();
        costs.forget();
        survey.forget();
        publisher.forget();
    }

    private void tick() {
        if (!cluster.synced()) {
            return;
        }
        ledger.prune();
        rush.update(!cluster.writer().hasRoom(), clock.instant());
        if (cluster.leading()) {
            mover.advance();
            if (rush.isOn()) {
                planning.cancel();
            } else {
                useQuiet();
            }
        }
        if (reservations.update()) {
            cluster.announce(Change.PODS_ON_NODE);
        }
    }

    private void useQuiet() {
        survey.work();
        costs.flush();
        Set<WorkloadRef> moving = mover.moving();
        dispatcher.startWhatMay(moving);
        planning.startIfNeeded(moving);
        publisher.publishIfDue(moving);
    }

    private Optional<Watched> watched(WorkloadRef ref) {
        return survey.find(ref);
    }
}
