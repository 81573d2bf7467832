package dev.loam.engine.value;

import java.util.List;

/** The members of one list, set or map, all of one type. */
record Members(Type type, List<Value> values) {
    /** An untyped null or unknown takes the type of the others. */
    static Members of(Type ifEmpty, List<? extends Value> values) {
        if (values.isEmpty()) {
            return new Members(ifEmpty.withoutOptional(), List.of());
        }
        Type common = Type.DYNAMIC;
        boolean anyUntyped = false;
        for (Value value : values) {
            Type type = value.type();
            if (type instanceof Type.Dynamic) {
                anyUntyped = true;
            } else if (common instanceof Type.Dynamic) {
                common = type;
            } else if (!common.equals(type)) {
                throw differ();
            }
        }
        Type element = common;
        return new Members(
                element,
                anyUntyped
                        ? values.stream()
                                .map(value -> Conversion.convert(value, element))
                                .toList()
                        : List.copyOf(values));
    }

    static ValueException differ() {
        return new ValueException("all elements must have the same type");
    }

    @SuppressWarnings(
            "ReferenceEquality") // It only saves a copy, and comparing contents would cost more than the copy.
    static boolean areSame(List<Value> before, List<Value> after) {
        for (int position = 0; position < before.size(); position++) {
            if (before.get(position) != after.get(position)) {
                return false;
            }
        }
        return true;
    }

    ListValue toList() {
        return new ListValue(type, values);
    }

    Value toSet() {
        return SetValue.of(type, values);
    }

    MapValue toMap(NameMap<?> keys) {
        return new MapValue(type, keys.withValues(values));
    }
}
