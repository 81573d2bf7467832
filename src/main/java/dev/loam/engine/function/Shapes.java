package dev.loam.engine.function;

import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Unification;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What the families ask of values and their types. */
final class Shapes {
    static final Type STRINGS = Type.list(Type.STRING);
    static final Type ANY_LIST = Type.list(Type.DYNAMIC);

    private Shapes() {}

    static boolean isUntyped(Value value) {
        return (value.isNull() || !value.isKnown()) && value.type().equals(Type.DYNAMIC);
    }

    static boolean isOrdered(Type type) {
        return type instanceof Type.ListType || type instanceof Type.TupleType;
    }

    static boolean isSequence(Type type) {
        return isOrdered(type) || type instanceof Type.SetType;
    }

    static boolean isMapping(Type type) {
        return type instanceof Type.MapType || type instanceof Type.ObjectType;
    }

    /** Unknown elements of a set may turn out equal. */
    static boolean hasKnownLength(Value value) {
        return value.isKnown()
                && !(value.unmarked() instanceof SetValue set
                        && !set.isWhollyKnown()
                        && set.elements().size() > 1);
    }

    static Type element(Type collection) {
        return ((Type.CollectionType) collection).element();
    }

    static String text(Value value) {
        return ((StringValue) value.unmarked()).text();
    }

    static List<Value> elements(Value value) {
        return ((Sequence) value.unmarked()).elements();
    }

    static Value strings(Collection<String> texts) {
        return Value.list(Type.STRING, texts.stream().map(Value::of).toList());
    }

    static Set<Mark> outerMarks(List<Value> values) {
        Set<Mark> marks = Set.of();
        for (Value value : values) {
            marks = Marks.union(marks, value.marks());
        }
        return marks;
    }

    static Type unify(List<Type> types, String what) {
        return Unification.unify(types).orElseThrow(() -> new ValueException(what + " must all have the same type"));
    }
}
