package dev.loam.engine.hcl;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an expression for its form, without evaluating it. Each method serves the native and the JSON syntax. */
public final class Expressions {
    private Expressions() {}

    /** The traversals whose root no {@code for} binds, in source order. */
    public static List<Expression.Traversal> traversals(Expression expression) {
        throw new UnsupportedOperationException();
    }

    public static List<Expression.Call> calls(Expression expression) {
        throw new UnsupportedOperationException();
    }

    /** In JSON, a string that holds a bare expression, such as a reference or a type, gives that expression. Any other gives itself. */
    public static Expression asNative(Expression expression) {
        throw new UnsupportedOperationException();
    }

    public static Optional<Expression.Traversal> asTraversal(Expression expression) {
        throw new UnsupportedOperationException();
    }

    public static Optional<String> asKeyword(Expression expression) {
        throw new UnsupportedOperationException();
    }

    public static Optional<List<Expression>> asList(Expression expression) {
        throw new UnsupportedOperationException();
    }

    public static Optional<List<Map.Entry<Expression, Expression>>> asMap(Expression expression) {
        throw new UnsupportedOperationException();
    }

    /** Whether two expressions are written alike, layout and parentheses aside. */
    public static boolean alike(Expression left, Expression right) {
        throw new UnsupportedOperationException();
    }
}
