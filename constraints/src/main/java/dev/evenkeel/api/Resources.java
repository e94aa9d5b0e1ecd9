package dev.evenkeel.api;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Amounts by resource name: millicores for {@code cpu}, whole units (bytes, devices, pods) for everything else. */
public final class Resources {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String PODS = "pods";
    public static final Resources NONE = new Resources(Map.of());

    private final SortedMap<String, Long> amounts;
    private final long cpuMillis;
    private final long memoryBytes;
    private final long pods;

    private Resources(Map<String, Long> amounts) {
        SortedMap<String, Long> nonZero = new TreeMap<>(amounts);
        nonZero.values().removeIf(amount -> amount == 0);
        this.amounts = Collections.unmodifiableSortedMap(nonZero);
        this.cpuMillis = amounts.getOrDefault(CPU, 0L);
        this.memoryBytes = amounts.getOrDefault(MEMORY, 0L);
        this.pods = amounts.getOrDefault(PODS, 0L);
    }

    public static Resources of(Map<String, Long> amounts) {
        return new Resources(amounts);
    }

    /** Zero for a resource that is not named. */
    public long get(String resource) {
        return amounts.getOrDefault(resource, 0L);
    }

    public long cpuMillis() {
        return cpuMillis;
    }

    public long memoryBytes() {
        return memoryBytes;
    }

    public long pods() {
        return pods;
    }

    /** The amounts other than zero, in name order. */
    public Map<String, Long> amounts() {
        return amounts;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resources that && amounts.equals(that.amounts);
    }

    @Override
    public int hashCode() {
        return amounts.hashCode();
    }

    @Override
    public String toString() {
        return amounts.toString();
    }
}
