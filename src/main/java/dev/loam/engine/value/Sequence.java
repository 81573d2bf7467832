package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A known list, set or tuple. */
public abstract sealed class Sequence implements Value permits ListValue, SetValue, TupleValue {
    private final List<Value> elements;
    private final Contents contents;
    private int hash;
    private long weight;

    Sequence(List<Value> elements) {
        this.elements = elements;
        this.contents = Contents.of(elements);
    }

    public final List<Value> elements() {
        return elements;
    }

    /** The same kind of sequence with other elements. Those of a list or set must agree in type. */
    public abstract Value withElements(List<? extends Value> replacements);

    /** The same kind of sequence with each element changed; this very one if none was. */
    public final Value mapElements(UnaryOperator<Value> change) {
        List<Value> changed = new ArrayList<>(elements.size());
        for (Value element : elements) {
            changed.add(change.apply(element));
        }
        return Members.areSame(elements, changed) ? this : withElements(changed);
    }

    final long weight() {
        if (weight == 0) {
            weight = Weights.ofCollection(elements);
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
                || (other instanceof Sequence sequence
                        && getClass().isInstance(other)
                        && elements.size() == sequence.elements.size()
                        && (elements.isEmpty() ? type().equals(sequence.type()) : hasSameElements(sequence)));
    }

    boolean hasSameElements(Sequence other) {
        return elements.equals(other.elements);
    }

    @Override
    public final int hashCode() {
        if (hash == 0) {
            hash = hashOfElements();
        }
        return hash;
    }

    int hashOfElements() {
        return elements.hashCode();
    }

    @Override
    public final String toString() {
        return elements.toString();
    }
}
