package dev.loam.engine.value;

import java.util.function.BiFunction;

/** Walks over whole values. */
public final class Values {
    private Values() {}

    /** Rebuilds from the leaves up. The function sees each part with its own marks. */
    public static Value transform(Value value, BiFunction<ValuePath, Value, Value> change) {
        throw new UnsupportedOperationException();
    }

    public static Value unknownAsNull(Value value) {
        throw new UnsupportedOperationException();
    }

    public static Value ephemeralAsNull(Value value) {
        throw new UnsupportedOperationException();
    }

    /** The length of a string-free collection; unknown, with bounds, where unknowns leave it open. Keeps the value's own marks. */
    public static Value length(Value collection) {
        throw new UnsupportedOperationException();
    }

    /** For messages: a short literal, or a phrase such as "a list of string with 3 elements". Never a hidden value. */
    public static String describe(Value value) {
        throw new UnsupportedOperationException();
    }
}
