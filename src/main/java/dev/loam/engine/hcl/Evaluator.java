package dev.loam.engine.hcl;

import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Optional;

/** Each method throws a {@link DiagnosticException} with all the errors of the expression. */
public final class Evaluator {
    private Evaluator() {}

    public static Value evaluate(Expression expression, Scope scope) {
        throw new UnsupportedOperationException();
    }

    /** Without names or functions. A string in JSON is then plain text and no template. */
    public static Value constant(Expression expression) {
        throw new UnsupportedOperationException();
    }

    /** Empty if it fails. Spends nothing on a message. */
    public static Optional<Value> attempt(Expression expression, Scope scope) {
        throw new UnsupportedOperationException();
    }

    public static Value traverse(Value value, List<Expression.Step> steps) {
        throw new UnsupportedOperationException();
    }
}
