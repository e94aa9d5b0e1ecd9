package dev.evenkeel.internal.policy;

import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.internal.json.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The splits and plugins that are loaded. No schema can check a policy's use of them, since any jar may add more. */
public record PolicyNames(Set<String> splits, Set<String> plugins) {
    public PolicyNames {
        splits = Set.copyOf(splits);
        plugins = Set.copyOf(plugins);
    }

    /** One line, with the field's path and the nearest name, for each name in the policy that is not loaded. */
    public List<String> problems(PlacementPolicy policy) {
        List<String> problems = new ArrayList<>();
        String split = policy.traffic().split();
        if (split != null && !splits.contains(split)) {
            problems.add("spec.traffic.split: " + Names.unknown("split", split, splits));
        }
        for (String plugin : new TreeSet<>(policy.plugins().keySet())) {
            if (!plugins.contains(plugin)) {
                problems.add("spec.plugins: " + Names.unknown("plugin", plugin, plugins));
            }
        }
        return problems;
    }
}
