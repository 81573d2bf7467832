package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Optional;

/** @param defaultValue already converted to the type */
public record Variable(
        String name,
        TypeConstraint type,
        Optional<Value> defaultValue,
        boolean nullable,
        boolean sensitive,
        boolean ephemeral,
        Optional<String> deprecation,
        List<Condition> validations,
        SourceRange range) {
    /**
     * The value that the module sees: the default where none or a forbidden null is given, optional attributes filled in,
     * converted, and marked as declared. Throws a {@link DiagnosticException} if it does not fit, or is ephemeral and may not be.
     *
     * @param where the place to blame
     */
    public Value accept(Optional<Value> given, SourceRange where) {
        throw new UnsupportedOperationException();
    }
}
