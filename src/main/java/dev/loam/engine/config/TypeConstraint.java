package dev.loam.engine.config;

import dev.loam.engine.value.Type;

/** A variable's type, with the defaults of its optional attributes. */
public final class TypeConstraint {
    private TypeConstraint() {}

    /** The type of its values: no attribute in it is optional. */
    public Type valueType() {
        throw new UnsupportedOperationException();
    }
}
