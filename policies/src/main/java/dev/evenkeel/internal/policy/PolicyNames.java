package dev.evenkeel.internal.policy;

import dev.evenkeel.api.PlacementPolicy;
import dev.evenkeel.internal.json.JsonField;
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

    /**
     * Checks the policy as it was written, so that the fault can be traced to its line.
     *
     * @throws FieldException for the first name that is not loaded
     */
    public void check(JsonField policy) {
        JsonField split = policy.get("spec").get("traffic").get("split");
        if (split.present() && !splits.contains(split.text())) {
            throw split.invalid(Names.unknown("split", split.text(), splits));
        }
        for (JsonField plugin : policy.get("spec").get("plugins").members()) {
            if (!plugins.contains(plugin.name())) {
                throw plugin.invalid(Names.unknown("plugin", plugin.name(), plugins));
            }
        }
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
