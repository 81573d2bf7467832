package dev.loam.engine.function;

import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.function.Supplier;

/** Keeps what was used last, up to a total weight. A cache library would cost the command's start-up more than it saves. */
final class RecentCache<K, V> {
    private record Weighed<V>(V value, long weight) {}

    private final LinkedHashMap<K, Weighed<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final long capacity;
    private long total;

    RecentCache(long capacity) {
        this.capacity = capacity;
    }

    V get(K key, long weight, Supplier<V> make) {
        synchronized (this) {
            Weighed<V> known = entries.get(key);
            if (known != null) {
                return known.value();
            }
        }
        V value = make.get();
        synchronized (this) {
            if (weight <= capacity && entries.putIfAbsent(key, new Weighed<>(value, weight)) == null) {
                total += weight;
                while (total > capacity) {
                    total -= Objects.requireNonNull(entries.pollFirstEntry())
                            .getValue()
                            .weight();
                }
            }
        }
        return value;
    }
}
