package dev.loam.engine.value;

import java.util.List;

public final class ListValue extends Sequence {
    private final Type.ListType type;

    ListValue(Type element, List<Value> elements) {
        super(elements);
        this.type = Type.list(element);
    }

    @Override
    public Type.ListType type() {
        return type;
    }

    @Override
    public Value withElements(List<? extends Value> replacements) {
        return Members.of(type.element(), replacements).toList();
    }
}
