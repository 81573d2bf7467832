package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Its elements are in the language's order and carry no marks. */
public final class SetValue extends Sequence {
    private final Type.SetType type;

    private SetValue(Type element, List<Value> elements) {
        super(elements);
        this.type = Type.set(element);
    }

    static Value of(Type element, Collection<? extends Value> elements) {
        Set<Mark> marks = Set.of();
        long size = 0;
        for (Value member : elements) {
            marks = Marks.union(marks, member.deepMarks());
            size += ValueLimits.sizeOf(member);
        }
        ValueLimits.checkSize(size);
        // The order of elements that are collections comes from their text.
        Meter.foresee(element instanceof Type.Primitive ? 0 : 32 * size);
        List<Value> plain = new ArrayList<>(elements);
        if (!marks.isEmpty()) {
            plain.replaceAll(Marks::strip);
        }
        return new SetValue(element, SetOrder.sortedDistinct(element, plain)).marked(marks);
    }

    /** False if it holds unknowns that may turn out equal to other elements. */
    public boolean hasKnownLength() {
        return isWhollyKnown() || elements().size() == 1;
    }

    @Override
    public Type.SetType type() {
        return type;
    }

    @Override
    public Value withElements(List<? extends Value> replacements) {
        return Members.of(type.element(), replacements).toSet();
    }

    /** Elements that the order cannot tell apart stay as they were given, so equal sets may differ in order. */
    @Override
    boolean hasSameElements(Sequence other) {
        return hashCode() == other.hashCode()
                && (super.hasSameElements(other) || counts(this).equals(counts(other)));
    }

    private static Map<Value, Integer> counts(Sequence set) {
        Map<Value, Integer> counts = new HashMap<>();
        set.elements().forEach(element -> counts.merge(element, 1, Integer::sum));
        return counts;
    }

    @Override
    int hashOfElements() {
        int sum = 0;
        for (Value element : elements()) {
            sum += element.hashCode();
        }
        return sum;
    }
}
