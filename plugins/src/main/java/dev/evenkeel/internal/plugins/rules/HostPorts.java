package dev.evenkeel.internal.plugins.rules;

import dev.evenkeel.api.Change;
import dev.evenkeel.api.Check;
import dev.evenkeel.api.Context;
import dev.evenkeel.api.HostPort;
import dev.evenkeel.api.NodeState;
import dev.evenkeel.api.Pod;
import dev.evenkeel.api.Verdict;
import dev.evenkeel.internal.plugins.BuiltInRule;
import java.util.List;
import java.util.Optional;

/** No two pods of a node hold the same host port. */
public final class HostPorts extends BuiltInRule {
    private static final Verdict TAKEN = Verdict.crowded("node(s) didn't have free ports for the requested pod ports");

    public HostPorts() {
        super(Filter.HOST_PORTS, Change.PODS_ON_NODE);
    }

    @Override
    public Optional<Check> prepare(Pod pod, Context context) {
        List<HostPort> wanted = pod.spec().hostPorts();
        return wanted.isEmpty() ? Optional.empty() : Optional.of(new FreePorts(wanted));
    }

    private record FreePorts(List<HostPort> wanted) implements Exclusive {
        @Override
        public Verdict admits(NodeState node) {
            List<HostPort> held = node.hostPorts();
            for (int h = 0; h < held.size(); h++) {
                for (int w = 0; w < wanted.size(); w++) {
                    if (held.get(h).conflictsWith(wanted.get(w))) {
                        return TAKEN;
                    }
                }
            }
            return Verdict.ALLOWED;
        }
    }
}
