package dev.loam.engine.function;

import dev.loam.engine.value.Type;
import java.util.List;
import java.util.Optional;

/** A function as a provider declares it. */
public record FunctionSignature(List<Parameter> parameters, Optional<Parameter> variadic, Type result) {
    public record Parameter(String name, Type type, boolean allowsNull, boolean allowsUnknown) {}
}
