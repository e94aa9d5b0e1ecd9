package dev.evenkeel.internal.bench.solver;

import dev.evenkeel.internal.bench.synthetic.Group;
import dev.evenkeel.internal.bench.synthetic.Size;
import dev.evenkeel.internal.bench.synthetic.SyntheticCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Looks for batches that lead from one layout to another, with the old pods present at each arrival. */
final class Ordering {
    private final Size[] free;
    private final List<Group> groups;
    private final List<int[]> goals;
    private final List<Replay.Move> moves = new ArrayList<>();

    private Ordering(SyntheticCluster from, SyntheticCluster to) {
        free = from.free();
        groups = new ArrayList<>(from.served());
        goals = to.served().stream().map(group -> group.counts(free.length)).toList();
    }

    /** Empty if this greedy search finds none, which does not prove that there is none. */
    static Optional<List<Replay.Move>> find(SyntheticCluster from, SyntheticCluster to) {
        Ordering ordering = new Ordering(from, to);
        boolean progress = true;
        while (progress) {
            progress = ordering.advanceAny(true) || ordering.advanceAny(false);
        }
        boolean arrived = IntStream.range(0, ordering.groups.size())
                .allMatch(index -> ordering.leavers(index).isEmpty());
        return arrived ? Optional.of(ordering.moves) : Optional.empty();
    }

    private boolean advanceAny(boolean whole) {
        return IntStream.range(0, groups.size()).anyMatch(index -> advance(index, whole));
    }

    private boolean advance(int index, boolean whole) {
        Group group = groups.get(index);
        int[] now = group.counts(free.length);
        List<Integer> leavers = leavers(index);
        List<Integer> places = new ArrayList<>();
        for (int node = 0; node < free.length; node++) {
            for (int n = Math.min(goals.get(index)[node] - now[node], free[node].holds(group.size())); n > 0; n--) {
                places.add(node);
            }
        }
        List<Integer> hosts = new ArrayList<>(group.hosts());
        IntStream.range(0, places.size()).forEach(i -> hosts.set(leavers.get(i), places.get(i)));
        if (places.isEmpty()
                || (whole && places.size() < leavers.size())
                || !Replay.isCoolEnough(now, group.on(hosts).counts(free.length))) {
            return false;
        }
        int batch = moves.size() + 1;
        for (int pod : leavers.subList(0, places.size())) {
            int from = group.hosts().get(pod);
            int to = hosts.get(pod);
            free[from] = free[from].plus(group.size());
            free[to] = free[to].minus(group.size());
            moves.add(new Replay.Move(
                    Group.podName(group.name(), pod),
                    SyntheticCluster.nodeName(from),
                    SyntheticCluster.nodeName(to),
                    batch));
        }
        groups.set(index, group.on(hosts));
        return true;
    }

    /** The pods that are surplus where they are. */
    private List<Integer> leavers(int index) {
        List<Integer> hosts = groups.get(index).hosts();
        int[] places = goals.get(index).clone();
        List<Integer> leavers = new ArrayList<>();
        for (int pod = 0; pod < hosts.size(); pod++) {
            if (places[hosts.get(pod)]-- <= 0) {
                leavers.add(pod);
            }
        }
        return leavers;
    }
}
