package dev.loam.engine.value;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An immutable map in {@link Text#ORDER}. An object, its type and all that is derived from them share one array of names. */
@SuppressWarnings("JdkObsolete") // Nothing navigates these maps.
final class NameMap<V> extends AbstractMap<String, V> implements SortedMap<String, V> {
    private final String[] names;
    private final List<V> values;

    private NameMap(String[] names, List<V> values) {
        this.names = names;
        this.values = values;
    }

    static <V> NameMap<V> of(Map<String, ? extends V> given) {
        if (given instanceof NameMap<? extends V> sorted) {
            return new NameMap<>(sorted.names, List.copyOf(sorted.values));
        }
        List<Map.Entry<String, V>> entries = new ArrayList<>(given.size());
        given.forEach((name, value) -> entries.add(Map.entry(Text.normalize(name), value)));
        entries.sort(Map.Entry.comparingByKey(Text.ORDER));
        List<String> names = new ArrayList<>(entries.size());
        List<V> values = new ArrayList<>(entries.size());
        for (Map.Entry<String, V> entry : entries) {
            if (!names.isEmpty() && names.getLast().equals(entry.getKey())) {
                values.set(values.size() - 1, entry.getValue());
            } else {
                names.add(entry.getKey());
                values.add(entry.getValue());
            }
        }
        return new NameMap<>(names.toArray(String[]::new), List.copyOf(values));
    }

    /** @param replacements immutable, and one for each name */
    <W> NameMap<W> withValues(List<W> replacements) {
        return new NameMap<>(names, replacements);
    }

    long lengthOfNames() {
        long length = 0;
        for (String name : names) {
            length += name.length();
        }
        return length;
    }

    String nameAt(int position) {
        return names[position];
    }

    /** Negative if the name is absent. */
    int positionOf(String name) {
        return Arrays.binarySearch(names, name, Text.ORDER);
    }

    boolean hasSameNames(NameMap<?> other) {
        return Arrays.equals(names, other.names);
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        int position = key instanceof String name ? positionOf(name) : -1;
        return position < 0 ? null : values.get(position);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public int size() {
        return names.length;
    }

    @Override
    public List<V> values() {
        return values;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super V> action) {
        for (int position = 0; position < names.length; position++) {
            action.accept(names[position], values.get(position));
        }
    }

    @Override
    public Set<Map.Entry<String, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return names.length;
            }

            @Override
            public Iterator<Map.Entry<String, V>> iterator() {
                Iterator<V> remaining = values.iterator();
                return new Iterator<>() {
                    private int position;

                    @Override
                    public boolean hasNext() {
                        return remaining.hasNext();
                    }

                    @Override
                    public Map.Entry<String, V> next() {
                        V value = remaining.next();
                        return Map.entry(names[position++], value);
                    }
                };
            }
        };
    }

    @Override
    public Comparator<String> comparator() {
        return Text.ORDER;
    }

    @Override
    public String firstKey() {
        return Arrays.asList(names).getFirst();
    }

    @Override
    public String lastKey() {
        return Arrays.asList(names).getLast();
    }

    @Override
    public SortedMap<String, V> subMap(String from, String to) {
        return tailMap(from).headMap(to);
    }

    @Override
    public SortedMap<String, V> headMap(String to) {
        return slice(0, firstNotBefore(to));
    }

    @Override
    public SortedMap<String, V> tailMap(String from) {
        return slice(firstNotBefore(from), names.length);
    }

    private int firstNotBefore(String name) {
        int position = positionOf(name);
        return position < 0 ? -position - 1 : position;
    }

    private NameMap<V> slice(int from, int to) {
        return new NameMap<>(Arrays.copyOfRange(names, from, to), values.subList(from, to));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NameMap<?> map ? hasSameNames(map) && values.equals(map.values) : super.equals(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }

    int hashOfNames() {
        return Arrays.hashCode(names);
    }
}
