package dev.loam.engine.value;

import java.util.Collection;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Marks at any depth: taken off before a provider call, and put back by path afterwards. */
public final class Marks {
    private Marks() {}

    public static Set<Mark> union(Set<Mark> first, Set<Mark> second) {
        if (second.isEmpty() || first.containsAll(second)) {
            return first;
        }
        Set<Mark> both = EnumSet.copyOf(second);
        both.addAll(first);
        return Set.copyOf(both);
    }

    public static Value strip(Value value) {
        throw new UnsupportedOperationException();
    }

    public static Value remove(Value value, Mark mark) {
        throw new UnsupportedOperationException();
    }

    public static Map<ValuePath, Set<Mark>> paths(Value value) {
        throw new UnsupportedOperationException();
    }

    public static Set<ValuePath> pathsWith(Value value, Mark mark) {
        throw new UnsupportedOperationException();
    }

    /** A path that the value does not have is passed over. */
    public static Value apply(Value value, Map<ValuePath, Set<Mark>> marks) {
        throw new UnsupportedOperationException();
    }

    public static Value apply(Value value, Collection<ValuePath> paths, Mark mark) {
        throw new UnsupportedOperationException();
    }
}
