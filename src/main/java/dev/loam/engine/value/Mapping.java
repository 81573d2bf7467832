package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A known map or object. Its entries are in {@link Text#ORDER}. */
public abstract sealed class Mapping implements Value permits MapValue, ObjectValue {
    private final NameMap<Value> entries;
    private final Contents contents;
    private int hash;
    private long weight;

    Mapping(Map<String, ? extends Value> given) {
        this.entries = NameMap.of(given);
        this.contents = Contents.of(entries.values());
    }

    public final SortedMap<String, Value> entries() {
        return entries;
    }

    /** The entry, which the caller knows to be there. */
    public final Value get(String key) {
        return Objects.requireNonNull(entries.get(key), key);
    }

    /** The same kind of mapping with other entries. Those of a map must agree in type. */
    public abstract Mapping withEntries(Map<String, ? extends Value> replacements);

    /** The same kind of mapping with each entry changed; this very one if none was. */
    public final Mapping mapEntries(BiFunction<String, Value, Value> change) {
        List<Value> changed = new ArrayList<>(entries.size());
        entries.forEach((key, value) -> changed.add(change.apply(key, value)));
        return Members.areSame(entries.values(), changed) ? this : withEntries(entries.withValues(changed));
    }

    final NameMap<Value> sorted() {
        return entries;
    }

    final long weight() {
        if (weight == 0) {
            weight = Weights.ofCollection(entries.values()) + entries.lengthOfNames();
        }
        return weight;
    }

    final Contents contents() {
        return contents;
    }

    @Override
    public final boolean isWhollyKnown() {
        return contents.whollyKnown();
    }

    @Override
    public final Set<Mark> deepMarks() {
        return contents.marks();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Mapping mapping
                        && getClass().isInstance(other)
                        && entries.equals(mapping.entries)
                        && (!entries.isEmpty() || type().equals(mapping.type())));
    }

    @Override
    public final int hashCode() {
        if (hash == 0) {
            hash = 31 * entries.values().hashCode() + entries.hashOfNames();
        }
        return hash;
    }

    @Override
    public final String toString() {
        return entries.toString();
    }
}
