package dev.loam.engine.value;

public final class Equality {
    private Equality() {}

    /** The language's {@code ==}: a bool, unknown where it cannot be told yet, with the deep marks of both sides. */
    public static Value equal(Value left, Value right) {
        throw new UnsupportedOperationException();
    }

    /** Whether {@link #equal} is known to be true, marks aside. */
    public static boolean certainlyEqual(Value left, Value right) {
        throw new UnsupportedOperationException();
    }
}
