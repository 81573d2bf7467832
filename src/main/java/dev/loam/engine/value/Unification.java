package dev.loam.engine.value;

import java.util.List;
import java.util.Optional;

public final class Unification {
    private Unification() {}

    /** The one type that all convert to, as for the two results of a conditional. */
    public static Optional<Type> unify(List<Type> types) {
        throw new UnsupportedOperationException();
    }
}
