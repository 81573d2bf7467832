package dev.loam.engine.value;

import java.util.Collection;
import java.util.List;

/** Its elements are in the language's order and carry no marks. */
public final class SetValue extends Sequence {
    private final Type.SetType type;

    private SetValue(Type element, List<Value> elements) {
        super(elements);
        this.type = Type.set(element);
    }

    static Value of(Type element, Collection<? extends Value> elements) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Type.SetType type() {
        return type;
    }

    @Override
    public Value withElements(List<? extends Value> replacements) {
        return of(
                replacements.isEmpty()
                        ? type.element()
                        : replacements.getFirst().type(),
                replacements);
    }
}
