package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One run of a {@code for} expression or directive. */
final class Loop {
    private static final String INVALID_CONDITION = "Invalid 'for' condition";

    private final Evaluation evaluation;
    private final Expression.Iteration iteration;
    private final Scope outer;
    private Set<Mark> marks = Set.of();

    /** Whether the number of results and their keys are known. */
    private boolean known = true;

    Loop(Evaluation evaluation, Expression.Iteration iteration, Scope outer) {
        this.evaluation = evaluation;
        this.iteration = iteration;
        this.outer = outer;
    }

    Value collect(Expression.For loop) {
        Value result = loop.key().isPresent()
                ? object(loop, loop.key().get())
                : Value.tuple(results(loop.value(), loop.filter(), loop.range()));
        return (known ? result : Value.UNKNOWN).marked(marks);
    }

    Value join(Expression.TemplateFor loop) {
        List<Value> parts = results(loop.body(), Optional.empty(), loop.range());
        if (!known) {
            return Value.unknown(Type.STRING);
        }
        StringBuilder text = new StringBuilder();
        Set<Mark> partMarks = Set.of();
        for (Value part : parts) {
            if (!(part.unmarked() instanceof StringValue(String piece))) {
                return Value.unknown(Type.STRING).marked(marks);
            }
            evaluation.budget().spendCharacters(piece.length(), loop.range());
            text.append(piece);
            partMarks = Marks.union(partMarks, part.marks());
        }
        return Value.of(text.toString()).marked(marks).marked(partMarks);
    }

    private List<Value> results(Expression result, Optional<Expression> filter, SourceRange range) {
        List<Value> results = new ArrayList<>();
        run(filter, scope -> {
            evaluation.budget().spendElements(1, range);
            results.add(evaluation.value(result, scope));
        });
        return results;
    }

    private Value object(Expression.For loop, Expression keyExpression) {
        Map<String, Value> attributes = new HashMap<>();
        Map<String, List<Value>> groups = new HashMap<>();
        run(loop.filter(), scope -> {
            Value key = evaluation.operandOnceKnown(keyExpression, Type.STRING, "Invalid object key", scope);
            if (!(absorb(key) instanceof StringValue(String name))) {
                return;
            }
            evaluation.budget().spendElements(1, loop.range());
            Value value = evaluation.value(loop.value(), scope);
            if (loop.groups()) {
                groups.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
            } else if (attributes.putIfAbsent(name, value) != null) {
                boolean hidden = !marks.isEmpty();
                evaluation.fail(new Problem.Found(
                        keyExpression.range(),
                        "Duplicate object key",
                        "Two elements give the same key. To group their values, write three dots after the value.",
                        () -> hidden ? "" : "The key is " + Values.describe(key) + ".",
                        null,
                        scope));
            }
        });
        groups.forEach((name, members) -> attributes.put(name, Value.tuple(members)));
        return Value.object(attributes);
    }

    private void run(Optional<Expression> filter, Consumer<Scope> turn) {
        Value collection = evaluation.value(iteration.collection(), outer);
        if (!isIterable(collection) || (filter.isPresent() && !couldBeCondition(filter.get(), collection))) {
            known = false;
            return;
        }
        absorb(collection);
        int start = evaluation.checkpoint();
        Elements.forEach(collection, outer.cancellation(), (key, value) -> {
            int before = evaluation.checkpoint();
            Scope scope = new LoopScope(outer, iteration, key, value, evaluation.budget());
            if (filter.isEmpty()
                    || absorb(evaluation.operandOnceKnown(filter.get(), Type.BOOL, INVALID_CONDITION, scope))
                            == BoolValue.TRUE) {
                turn.accept(scope);
            }
            if (before > start) {
                // The first element that fails speaks for all.
                evaluation.withdraw(before);
            }
        });
        if (!collection.marks().isEmpty()) {
            evaluation.conceal(start);
        }
    }

    private boolean isIterable(Value collection) {
        if (collection.isNull()) {
            evaluation.fail(
                    iteration.collection(),
                    outer,
                    "Iteration over null value",
                    "'for' needs a collection, and this is null.");
            return false;
        }
        if (!Elements.exist(collection)) {
            evaluation.fail(
                    iteration.collection(),
                    outer,
                    "Iteration over non-iterable value",
                    "'for' needs a collection, and this is a "
                            + collection.type().describe() + ".");
            return false;
        }
        return !Unknowns.isUntyped(collection);
    }

    /** A filter that no element could satisfy is an error even if there are no elements. */
    private boolean couldBeCondition(Expression filter, Value collection) {
        int before = evaluation.checkpoint();
        Scope anyElement = new LoopScope(outer, iteration, Value.UNKNOWN, Value.UNKNOWN, evaluation.budget());
        Value condition = evaluation.operand(filter, Type.BOOL, INVALID_CONDITION, anyElement);
        if (!collection.isKnown()) {
            absorb(condition);
        }
        return !evaluation.failedSince(before);
    }

    /** Lets a value that shapes the result pass its marks and its being unknown on to it. */
    private Value absorb(Value value) {
        marks = Marks.union(marks, value.marks());
        known &= value.isKnown();
        return value.unmarked();
    }
}
