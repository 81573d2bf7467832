package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Memory;
import dev.loam.engine.value.Meter;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One evaluation of one expression. A part that fails notes a problem and yields an unknown, and the work goes on: so all
 * errors are found, and a failed branch still has a type to unify with the other. Some unknown results drop the marks of
 * their parts, here and in the other evaluators, exactly where tofu's do; the known result has them.
 */
final class Evaluation {
    private final List<Problem> problems = new ArrayList<>();
    private final Budget budget;
    private final Meter meter = Meter.current();
    private final boolean readsJsonTemplates;
    private Value splatElement = Value.UNKNOWN;

    Evaluation(Scope scope, boolean readsJsonTemplates) {
        this.budget = scope instanceof LoopScope loop ? loop.budget() : new Budget();
        this.readsJsonTemplates = readsJsonTemplates;
    }

    Value value(Expression expression, Scope scope) {
        long before = meter.used();
        try {
            return meter.settle(before, dispatch(expression, scope));
        } catch (ValueException failure) {
            throw Limits.tooLarge(expression.range(), failure);
        } catch (Memory.ExhaustedException failure) {
            throw failure.isFirst()
                    ? new Limits.ExceededException(Limits.outOfMemory(failure).at(expression.range()))
                    : failure;
        }
    }

    private Value dispatch(Expression expression, Scope scope) {
        return switch (expression) {
            case Expression.Literal literal ->
                readsJsonTemplates ? Evaluator.writtenAt(literal.range(), literal.value()) : literal.value();
            case Expression.Traversal traversal -> reference(traversal, scope);
            case Expression.Call call -> Calls.evaluate(this, call, scope);
            case Expression.Index index ->
                new Lookup(this, index, scope)
                        .index(
                                value(index.collection(), scope),
                                value(index.key(), scope),
                                index.key().range());
            case Expression.Access access ->
                new Lookup(this, access, scope).steps(value(access.source(), scope), access.steps(), 0);
            case Expression.Template template -> Templates.join(this, template, scope);
            case Expression.Conditional conditional -> Conditionals.evaluate(this, conditional, scope);
            case Expression.Operation operation -> Operations.evaluate(this, operation, scope);
            case Expression.BareKey key -> Value.of(key.name());
            case Expression.ObjectConstructor object -> object(object, scope);
            case Expression.TupleConstructor tuple -> Value.tuple(values(tuple.elements(), scope));
            case Expression.Parenthesized group -> value(group.inner(), scope);
            case Expression.Not not -> Operations.not(this, not, scope);
            case Expression.Negation negation -> Operations.negate(this, negation, scope);
            case Expression.For loop -> new Loop(this, loop.iteration(), scope).collect(loop);
            case Expression.TemplateFor loop -> new Loop(this, loop.iteration(), scope).join(loop);
            case Expression.Splat splat -> Splats.evaluate(this, splat, scope);
            case Expression.SplatElement _ -> splatElement;
            case Expression.JsonString string ->
                readsJsonTemplates ? value(string.template(), scope) : Value.of(string.text());
            case Expression.Malformed malformed -> fail(malformed.range(), new DiagnosticException(malformed.errors()));
        };
    }

    List<Value> values(List<Expression> expressions, Scope scope) {
        List<Value> values = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            values.add(value(expression, scope));
        }
        return values;
    }

    /** The element is the first thing that the steps evaluate, so no other splat can come between. */
    Value each(Expression.Splat splat, Value element, Scope scope) {
        splatElement = element;
        return value(splat.each(), scope);
    }

    private Value reference(Expression.Traversal traversal, Scope scope) {
        Scope.Resolved resolved;
        try {
            resolved = scope.resolve(traversal);
        } catch (DiagnosticException failure) {
            return fail(traversal.range(), failure);
        }
        return new Lookup(this, traversal, scope).steps(resolved.value(), traversal.steps(), resolved.stepsUsed());
    }

    private Value object(Expression.ObjectConstructor object, Scope scope) {
        Map<String, Value> attributes = new HashMap<>();
        Set<Mark> marks = Set.of();
        boolean known = true;
        for (Expression.ObjectConstructor.Item item : object.items()) {
            int before = checkpoint();
            Value key = item.key() instanceof Expression.Traversal
                    ? fail(
                            item.key(),
                            scope,
                            "Ambiguous attribute key",
                            "If this key is a reference, put it in parentheses. If it is text, put it in quotes.")
                    : operand(item.key(), Type.STRING, "Invalid object key", scope);
            known &= !failedSince(before);
            Value value = value(item.value(), scope);
            marks = Marks.union(marks, key.marks());
            if (!(key.unmarked() instanceof StringValue(String name))) {
                known = false;
            } else if (attributes.put(name, value) != null && object.json()) {
                fail(item.key(), scope, "Duplicate object attribute", "This object already has that key.");
            }
        }
        return known ? Value.object(attributes).marked(marks) : Value.UNKNOWN;
    }

    /** The value as a primitive type, and not null; an unknown of that type if it cannot be. */
    Value operand(Expression expression, Type type, String summary, Scope scope) {
        return require(value(expression, scope), type, summary, expression, scope);
    }

    /** As {@link #operand}, but an unknown passes whatever its type. */
    Value operandOnceKnown(Expression expression, Type type, String summary, Scope scope) {
        Value value = value(expression, scope);
        return value.isKnown() ? require(value, type, summary, expression, scope) : value;
    }

    Value require(Value value, Type type, String summary, Expression source, Scope scope) {
        if (value.isNull()) {
            fail(source, scope, summary, "This value must not be null.");
            return Value.unknown(type);
        }
        return convert(value, type, summary, source, scope);
    }

    Value convert(Value value, Type type, String summary, Expression source, Scope scope) {
        try {
            return Conversion.convert(value, type);
        } catch (ValueException failure) {
            failure.throwIfPastLimit();
            fail(source, scope, summary, "", () -> "This value is unsuitable: " + failure.describe() + ".");
            return Value.unknown(type);
        }
    }

    Budget budget() {
        return budget;
    }

    Value fail(Expression culprit, Scope scope, String summary, String detail) {
        return fail(new Problem.Found(culprit.range(), summary, detail, null, culprit, scope));
    }

    Value fail(Expression culprit, Scope scope, String summary, String detail, Supplier<String> particulars) {
        return fail(new Problem.Found(culprit.range(), summary, detail, particulars, culprit, scope));
    }

    Value fail(SourceRange range, DiagnosticException failure) {
        if (failure instanceof Limits.ExceededException) {
            throw failure;
        }
        return fail(new Problem.Thrown(range, failure, false));
    }

    Value fail(Problem problem) {
        problems.add(problem);
        return Value.UNKNOWN;
    }

    /** A point in the list of problems, to ask about or to go back to. */
    int checkpoint() {
        return problems.size();
    }

    boolean failedSince(int checkpoint) {
        return problems.size() > checkpoint;
    }

    /** Removes the problems noted since the checkpoint, and gives them. */
    List<Problem> withdraw(int checkpoint) {
        if (!failedSince(checkpoint)) {
            return List.of();
        }
        List<Problem> recent = problems.subList(checkpoint, problems.size());
        List<Problem> withdrawn = List.copyOf(recent);
        recent.clear();
        return withdrawn;
    }

    void restore(List<Problem> withdrawn) {
        problems.addAll(withdrawn);
    }

    void conceal(int checkpoint) {
        problems.subList(checkpoint, problems.size()).replaceAll(Problem::concealed);
    }

    Value orThrow(Value value) {
        if (problems.isEmpty()) {
            return value;
        }
        throw new DiagnosticException(problems.stream()
                .limit(Limits.ERRORS)
                .flatMap(problem -> problem.diagnostics().stream())
                .distinct()
                .toList());
    }
}
