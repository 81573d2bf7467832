package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an expression for its form, without evaluating it. Each method serves the native and the JSON syntax. */
public final class Expressions {
    private Expressions() {}

    /** The traversals whose root no {@code for} binds, in source order. */
    public static List<Expression.Traversal> traversals(Expression expression) {
        List<Expression.Traversal> found = new ArrayList<>();
        collectTraversals(expression, List.of(), found);
        return found;
    }

    private static void collectTraversals(Expression expression, List<String> bound, List<Expression.Traversal> found) {
        if (expression instanceof Expression.Traversal traversal && !bound.contains(traversal.root())) {
            found.add(traversal);
        }
        List<String> inside = bound;
        if (expression instanceof Expression.For loop) {
            inside = withNames(bound, loop.iteration());
        } else if (expression instanceof Expression.TemplateFor loop) {
            inside = withNames(bound, loop.iteration());
        }
        List<Expression> children = Subexpressions.of(expression);
        for (int at = 0; at < children.size(); at++) {
            collectTraversals(children.get(at), at == 0 ? bound : inside, found);
        }
    }

    private static List<String> withNames(List<String> bound, Expression.Iteration iteration) {
        List<String> names = new ArrayList<>(bound);
        iteration.keyName().ifPresent(names::add);
        names.add(iteration.valueName());
        return names;
    }

    public static List<Expression.Call> calls(Expression expression) {
        List<Expression.Call> found = new ArrayList<>();
        collectCalls(expression, found);
        return found;
    }

    private static void collectCalls(Expression expression, List<Expression.Call> found) {
        if (expression instanceof Expression.Call call) {
            found.add(call);
        }
        for (Expression child : Subexpressions.of(expression)) {
            collectCalls(child, found);
        }
    }

    /** In JSON, a string that holds a bare expression, such as a reference or a type, gives that expression. Any other gives itself. */
    public static Expression asNative(Expression expression) {
        if (!(expression instanceof Expression.JsonString string)) {
            return expression;
        }
        try {
            return new ExpressionParser(JsonSyntax.lexer(string.text(), string.range())).whole();
        } catch (DiagnosticException notAnExpression) {
            return expression;
        }
    }

    /** The keywords {@code true}, {@code false} and {@code null} count as names here. */
    public static Optional<Expression.Traversal> asTraversal(Expression expression) {
        return switch (asNative(expression)) {
            case Expression.Traversal traversal -> Optional.of(traversal);
            case Expression.BareKey(String name, SourceRange range) -> named(name, range);
            case Expression.Literal(BoolValue truth, SourceRange range) -> named(String.valueOf(truth.isTrue()), range);
            case Expression.Literal(NullValue _, SourceRange range) -> named("null", range);
            case Expression.Access access
            when access.source() instanceof Expression.Literal keyword ->
                asKeyword(keyword).map(name -> new Expression.Traversal(name, access.steps(), access.range()));
            default -> Optional.empty();
        };
    }

    private static Optional<Expression.Traversal> named(String name, SourceRange range) {
        return Optional.of(new Expression.Traversal(name, List.of(), range));
    }

    public static Optional<String> asKeyword(Expression expression) {
        return asTraversal(expression)
                .filter(traversal -> traversal.steps().isEmpty())
                .map(Expression.Traversal::root);
    }

    public static Optional<List<Expression>> asList(Expression expression) {
        return expression instanceof Expression.TupleConstructor tuple
                ? Optional.of(tuple.elements())
                : Optional.empty();
    }

    public static Optional<List<Map.Entry<Expression, Expression>>> asMap(Expression expression) {
        return expression instanceof Expression.ObjectConstructor object
                ? Optional.of(object.items().stream()
                        .map(item -> Map.entry(item.key(), item.value()))
                        .toList())
                : Optional.empty();
    }

    /** As it would be written: {@code aws_vpc.main["a"].id}. */
    public static String text(Expression.Traversal traversal) {
        return traversal.root() + text(traversal.steps());
    }

    private static String text(List<Step> steps) {
        StringBuilder text = new StringBuilder();
        for (Step step : steps) {
            text.append(
                    switch (step) {
                        case Step.Attribute attribute -> "." + attribute.name();
                        case Step.Key(StringValue key, SourceRange _) -> "[" + Text.quote(key.text()) + "]";
                        case Step.Key key -> "[" + Values.describe(key.key()) + "]";
                    });
        }
        return text.toString();
    }

    /** Whether two expressions are written alike, layout and parentheses aside. */
    public static boolean alike(Expression left, Expression right) {
        Expression first = unwrap(left);
        Expression second = unwrap(right);
        if (first.getClass() != second.getClass() || !particulars(first).equals(particulars(second))) {
            return false;
        }
        List<Expression> these = Subexpressions.of(first);
        List<Expression> those = Subexpressions.of(second);
        boolean alike = these.size() == those.size();
        for (int at = 0; alike && at < these.size(); at++) {
            alike = alike(these.get(at), those.get(at));
        }
        return alike;
    }

    private static Expression unwrap(Expression expression) {
        return switch (expression) {
            case Expression.Parenthesized group -> unwrap(group.inner());
            case Expression.JsonString string -> unwrap(string.template());
            default -> expression;
        };
    }

    /** What tells a node from others of its kind, apart from its children and its place. */
    private static Object particulars(Expression expression) {
        return switch (expression) {
            case Expression.Literal literal -> literal.value();
            case Expression.Traversal traversal -> text(traversal);
            case Expression.Access access -> text(access.steps());
            case Expression.BareKey key -> key.name();
            case Expression.Call call -> List.of(call.name(), call.expandsLast());
            case Expression.Operation operation ->
                operation.rest().stream()
                        .map(Expression.Operation.Operand::operator)
                        .toList();
            case Expression.For loop ->
                List.of(withNames(List.of(), loop.iteration()), loop.key().isPresent(), loop.groups());
            case Expression.TemplateFor loop -> withNames(List.of(), loop.iteration());
            case Expression.Malformed malformed -> malformed.range().text();
            default -> "";
        };
    }
}
