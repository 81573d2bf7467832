package dev.loam.engine.value;

/** A value that only the apply will show. */
public record UnknownValue(Type type, Refinement refinement) implements Value {
    public UnknownValue notNull() {
        return type.equals(Type.DYNAMIC) ? this : new UnknownValue(type, refinement.withNotNull());
    }

    /** Gives a known value where the facts leave only one shape: a list of a certain length, for one. */
    public Value refined(Refinement facts) {
        throw new UnsupportedOperationException();
    }
}
