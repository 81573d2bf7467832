package dev.loam.engine.value;

public final class Conversion {
    private Conversion() {}

    /** Keeps marks and unknowns. Throws {@link ValueException}. */
    public static Value convert(Value value, Type target) {
        throw new UnsupportedOperationException();
    }

    /** Whether some value of the one type converts to the other. */
    public static boolean isPossible(Type from, Type to) {
        throw new UnsupportedOperationException();
    }

    /** Whether a value of this type is acceptable, unconverted, where the constraint stands. */
    public static boolean conforms(Type type, Type constraint) {
        throw new UnsupportedOperationException();
    }
}
