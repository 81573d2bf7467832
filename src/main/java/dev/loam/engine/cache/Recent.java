package dev.loam.engine.cache;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A map that drops its least recently used entries to stay within a weight. It loads no cache library into the command. */
public final class Recent<K, V> {
    private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final java.util.function.ToLongFunction<V> weigher;
    private long room;

    public Recent(long capacity, java.util.function.ToLongFunction<V> weigher) {
        this.room = capacity;
        this.weigher = weigher;
    }

    public synchronized Optional<V> get(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    public synchronized V getOrAdd(K key, Supplier<V> maker) {
        V value = get(key).orElseGet(maker);
        put(key, value);
        return value;
    }

    /** For a slow maker, which holds up no other thread. Two may make the same value. */
    public V getOrMake(K key, Supplier<V> maker) {
        return get(key).orElseGet(() -> {
            V value = maker.get();
            put(key, value);
            return value;
        });
    }

    public synchronized void put(K key, V value) {
        V replaced = entries.put(key, value);
        room += (replaced == null ? 0 : weigher.applyAsLong(replaced)) - weigher.applyAsLong(value);
        for (Iterator<V> oldest = entries.values().iterator(); room < 0; oldest.remove()) {
            room += weigher.applyAsLong(oldest.next());
        }
    }
}
