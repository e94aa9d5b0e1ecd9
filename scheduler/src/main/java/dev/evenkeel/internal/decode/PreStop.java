package dev.evenkeel.internal.decode;

import dev.evenkeel.api.Shutdown;
import dev.evenkeel.internal.json.JsonField;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Works out how long a deleted pod keeps serving. */
final class PreStop {
    private static final Pattern AUXILIARY_PORT = Pattern.compile("metric|prom|health|admin|debug|pprof");

    private PreStop() {}

    /** The pod serves until the first of its servers stops. */
    static Shutdown shutdown(JsonField spec) {
        long grace = spec.get("terminationGracePeriodSeconds")
                .number(Shutdown.DEFAULT.graceSeconds(), Long.MIN_VALUE, Long.MAX_VALUE);
        List<OptionalLong> waits = servers(spec.get("containers").items()).stream()
                .map(container -> seconds(container.get("lifecycle").get("preStop")))
                .toList();
        OptionalLong shortest =
                waits.stream().flatMapToLong(OptionalLong::stream).min();
        boolean known = waits.stream().allMatch(OptionalLong::isPresent) || shortest.orElse(1) == 0;
        // The API server turns a negative grace period into one second.
        return new Shutdown(grace < 0 ? 1 : grace, known ? Long.valueOf(shortest.orElse(0)) : null);
    }

    /** The containers with a port for traffic; if none declares one, the first. */
    private static List<JsonField> servers(List<JsonField> containers) {
        if (containers.size() <= 1) {
            return containers;
        }
        List<JsonField> servers = containers.stream()
                .filter(container -> container.get("ports").items().stream()
                        .anyMatch(port ->
                                !AUXILIARY_PORT.matcher(port.get("name").text()).find()))
                .toList();
        return servers.isEmpty() ? containers.subList(0, 1) : servers;
    }

    private static OptionalLong seconds(JsonField hook) {
        if (hook.members().stream().noneMatch(JsonField::present)) {
            return OptionalLong.of(0);
        }
        if (hook.get("sleep").present()) {
            return OptionalLong.of(hook.get("sleep").get("seconds").number(0, 0, Long.MAX_VALUE));
        }
        return hook.get("exec").present()
                ? HookCommand.secondsBeforeStop(hook.get("exec").get("command").texts())
                : OptionalLong.empty();
    }
}
