package dev.loam.engine.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

public final class TupleValue extends Sequence {
    private Type.@Nullable TupleType type;

    TupleValue(List<Value> elements) {
        super(elements);
    }

    @Override
    public Type.TupleType type() {
        Type.TupleType known = type;
        if (known == null) {
            known = Type.tuple(MemberTypes.ofValues(elements()));
            type = known;
        }
        return known;
    }

    @Override
    public Value withElements(List<? extends Value> replacements) {
        return Value.tuple(replacements);
    }
}
