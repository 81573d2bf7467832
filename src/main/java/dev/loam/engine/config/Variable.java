package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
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
        Optional<String> description,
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
        if (!ephemeral
                && given.filter(value -> value.deepMarks().contains(Mark.EPHEMERAL))
                        .isPresent()) {
            throw Diagnostic.error(
                            where,
                            "Variable does not allow ephemeral value",
                            "The value for var." + name
                                    + " is ephemeral, so the variable must be declared with ephemeral = true.")
                    .exception();
        }
        return given.map(value -> convert(withDeclaredMarks(value), where))
                .filter(value -> nullable || !value.isNull())
                .or(() -> defaultValue.map(this::withDeclaredMarks))
                .orElseThrow(() -> missing(given.isPresent(), where).exception());
    }

    private Value convert(Value value, SourceRange where) {
        try {
            return type.convert(value);
        } catch (ValueException failure) {
            // A message shows the line that it points at, and that line may hold the value.
            throw Diagnostic.error(
                            sensitive || ephemeral ? range : where,
                            "Invalid value for input variable",
                            "The value given for var." + name + ", declared at " + range + ", does not fit: "
                                    + failure.describe() + ".")
                    .exception();
        }
    }

    private Value withDeclaredMarks(Value value) {
        Value marked = sensitive ? value.marked(Mark.SENSITIVE) : value;
        return ephemeral ? marked.marked(Mark.EPHEMERAL) : marked;
    }

    private Diagnostic missing(boolean givenNull, SourceRange where) {
        return givenNull
                ? Diagnostic.error(
                        where,
                        "Required variable not set",
                        "The variable \"" + name + "\" has no default and may not be null.")
                : Diagnostic.error(
                        where,
                        "No value for required variable",
                        "The variable \"" + name + "\" has no default, and no value is given for it.");
    }
}
