package dev.loam.engine.value;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A known map or object. Its entries are in {@link Text#ORDER}. */
public abstract sealed class Mapping implements Value permits MapValue, ObjectValue {
    private final SortedMap<String, Value> entries;
    private final Contents contents;

    Mapping(Map<String, ? extends Value> given) {
        SortedMap<String, Value> sorted = new TreeMap<>(Text.ORDER);
        sorted.putAll(given);
        this.entries = Collections.unmodifiableSortedMap(sorted);
        this.contents = Contents.of(sorted.values());
    }

    public final SortedMap<String, Value> entries() {
        return entries;
    }

    /** The entry, which the caller knows to be there. */
    public final Value get(String key) {
        return Objects.requireNonNull(entries.get(key), key);
    }

    /** The same kind of mapping with other entries. */
    public abstract Mapping withEntries(Map<String, ? extends Value> replacements);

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
                        && getClass() == other.getClass()
                        && entries.equals(mapping.entries)
                        && (!entries.isEmpty() || type().equals(mapping.type())));
    }

    @Override
    public final int hashCode() {
        return entries.hashCode();
    }

    @Override
    public final String toString() {
        return entries.toString();
    }
}
