package dev.loam.engine.value;

import java.util.Set;

/** Made by {@link Value#marked}. The value inside has no marks of its own, so a switch meets one layer at most. */
public record MarkedValue(Value unmarked, Set<Mark> marks) implements Value {
    @Override
    public Type type() {
        return unmarked.type();
    }

    @Override
    public boolean isWhollyKnown() {
        return unmarked.isWhollyKnown();
    }

    @Override
    public Set<Mark> deepMarks() {
        return Marks.union(marks, unmarked.deepMarks());
    }

    @Override
    public String toString() {
        return "(hidden)";
    }
}
