package dev.loam.engine.value;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A known list, set or tuple. */
public abstract sealed class Sequence implements Value permits ListValue, SetValue, TupleValue {
    private final List<Value> elements;
    private final Contents contents;

    Sequence(List<Value> elements) {
        this.elements = elements;
        this.contents = Contents.of(elements);
    }

    public final List<Value> elements() {
        return elements;
    }

    /** The same kind of sequence with other elements. */
    public abstract Value withElements(List<? extends Value> replacements);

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
                || (other instanceof Sequence sequence
                        && getClass() == other.getClass()
                        && elements.equals(sequence.elements)
                        && (!elements.isEmpty() || type().equals(sequence.type())));
    }

    @Override
    public final int hashCode() {
        return elements.hashCode();
    }

    @Override
    public final String toString() {
        return elements.toString();
    }
}
