package dev.evenkeel.internal.move;

import dev.evenkeel.api.Meta;
import dev.evenkeel.api.Pod;
import dev.evenkeel.internal.move.ActiveMoves.Leaver;
import dev.evenkeel.internal.state.ClusterState;
import dev.evenkeel.internal.state.Resident;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One owner's part of a batch, as it stands now. A replacement has no link to the pod that it replaces, so any of the
 * group's replacements may fill any of its destinations.
 *
 * @param replacements the owner's pods that are newer than the batch and not terminating
 */
public record MoveGroup(List<Leaver> leavers, List<Resident> replacements) {
    static MoveGroup of(ClusterState state, List<Leaver> leavers) {
        Leaver first = leavers.getFirst();
        Meta.Owner owner = first.record.owner();
        return new MoveGroup(
                leavers,
                state.podsOf(first.pod().namespace(), owner.kind(), owner.name()).stream()
                        .filter(pod -> !pod.pod().meta().deleting() && replaces(pod.pod(), first.record))
                        .toList());
    }

    static boolean replaces(Pod pod, MoveRecord record) {
        return record.owner().equals(pod.meta().controller())
                && pod.meta().created().isAfter(record.newerThan());
    }

    /** The records of a group differ only in their pods and destinations. */
    public MoveRecord record() {
        return leavers.getFirst().record;
    }

    public Pod sample() {
        return leavers.getFirst().pod();
    }

    /** The old pods that are still to be evicted or restored. */
    public List<Leaver> remaining() {
        return leavers.stream().filter(leaver -> !leaver.deleted()).toList();
    }

    /** The destinations that wait for a replacement, once for each. */
    List<String> vacancies() {
        return lacking(
                leavers.stream().filter(leaver -> leaver.record.evictsFirst() || !leaver.deleted()), pod -> true);
    }

    /** Whether the whole group's replacements are Ready, and one on each destination that is still known. */
    boolean hasArrived() {
        return replacements.stream().filter(MoveGroup::isReady).count() >= record().size()
                && lacking(leavers.stream(), MoveGroup::isReady).isEmpty();
    }

    /** The replacements that the owner should delete when the remaining pods return to it. */
    public List<Resident> surplus() {
        Set<String> destinations =
                remaining().stream().map(leaver -> leaver.record.to()).collect(Collectors.toSet());
        return replacements.stream()
                .sorted(Comparator.comparing(MoveGroup::isReady)
                        .thenComparing(pod -> !destinations.contains(pod.nodeName())))
                .limit(record().evictsFirst() ? 0 : remaining().size())
                .toList();
    }

    public static boolean isReady(Resident pod) {
        return pod.pod().status().ready();
    }

    private List<String> lacking(Stream<Leaver> movers, Predicate<Resident> counts) {
        List<String> nodes = movers.map(leaver -> leaver.record.to()).collect(Collectors.toCollection(ArrayList::new));
        replacements.stream().filter(counts).forEach(pod -> nodes.remove(pod.nodeName()));
        return nodes;
    }
}
