package dev.loam.engine.hcl;

import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.TupleValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.List;

/** A list or set gives a list, and a tuple a tuple. Any other value counts as a tuple of one, or of none if it is null. */
final class Splats {
    private Splats() {}

    static Value evaluate(Evaluation evaluation, Expression.Splat splat, Scope scope) {
        int start = evaluation.checkpoint();
        Value source = evaluation.value(splat.source(), scope);
        if (evaluation.failedSince(start)) {
            return Value.UNKNOWN;
        }
        Value result = SplatMemo.recall(splat, source.unmarked());
        if (result == null) {
            result = apply(evaluation, splat, source, scope);
            if (!evaluation.failedSince(start)) {
                SplatMemo.remember(splat, source.unmarked(), result);
            } else if (!source.marks().isEmpty()) {
                evaluation.conceal(start);
            }
        }
        return result.marked(source.marks());
    }

    private static Value apply(Evaluation evaluation, Expression.Splat splat, Value source, Scope scope) {
        return switch (source.unmarked()) {
            case TupleValue tuple -> tuple(evaluation, splat, tuple.elements(), scope);
            case Sequence sequence -> list(evaluation, splat, sequence, scope);
            case NullValue(Type type) ->
                isSequence(type)
                        ? evaluation.fail(
                                splat.source(),
                                scope,
                                "Splat of null value",
                                "A null list, set or tuple has no elements.")
                        : Value.tuple(List.of());
            case UnknownValue unknown
            when isSequence(unknown.type()) -> unknownSequence(evaluation, splat, unknown, scope);
            case UnknownValue(Type.Dynamic _, Refinement _) -> Value.UNKNOWN;
            default -> {
                Value single = tuple(evaluation, splat, List.of(source), scope);
                yield Unknowns.facts(source.unmarked()).notNull() ? single : Value.UNKNOWN;
            }
        };
    }

    private static boolean isSequence(Type type) {
        return type instanceof Type.ListType || type instanceof Type.SetType || type instanceof Type.TupleType;
    }

    private static Value tuple(Evaluation evaluation, Expression.Splat splat, List<Value> elements, Scope scope) {
        int start = evaluation.checkpoint();
        Value result = Value.tuple(each(evaluation, splat, elements, scope));
        return evaluation.failedSince(start) ? Value.unknown(result.type()) : result;
    }

    private static Value list(Evaluation evaluation, Expression.Splat splat, Sequence source, Scope scope) {
        int start = evaluation.checkpoint();
        List<Value> results = each(evaluation, splat, source.elements(), scope);
        if (evaluation.failedSince(start)) {
            int end = evaluation.checkpoint();
            Type type = resultType(evaluation, splat, source.type(), scope);
            evaluation.withdraw(end);
            return Value.unknown(type);
        }
        if (results.isEmpty()) {
            return Value.list(((Type.ListType) resultType(evaluation, splat, source.type(), scope)).element(), results);
        }
        Type type = results.getFirst().type();
        return results.stream().allMatch(result -> result.type().equals(type))
                ? Value.list(type, results)
                : Value.tuple(results);
    }

    private static Value unknownSequence(
            Evaluation evaluation, Expression.Splat splat, UnknownValue source, Scope scope) {
        Type type = resultType(evaluation, splat, source.type(), scope);
        Refinement facts = Refinement.NONE.withNotNull();
        return Value.unknown(type)
                .refined(
                        type instanceof Type.ListType
                                ? facts.withLength(
                                        source.refinement().minLength(),
                                        source.refinement().maxLength())
                                : facts);
    }

    private static Type resultType(Evaluation evaluation, Expression.Splat splat, Type source, Scope scope) {
        if (source instanceof Type.CollectionType collection) {
            return Type.list(evaluation
                    .each(splat, Value.unknown(collection.element()), scope)
                    .type());
        }
        List<Value> standIns = ((Type.TupleType) source)
                .elements().stream().<Value>map(Value::unknown).toList();
        return Value.tuple(each(evaluation, splat, standIns, scope)).type();
    }

    private static List<Value> each(Evaluation evaluation, Expression.Splat splat, List<Value> elements, Scope scope) {
        scope.cancellation().check();
        int start = evaluation.checkpoint();
        List<Value> results = new ArrayList<>(elements.size());
        for (Value element : elements) {
            int before = evaluation.checkpoint();
            results.add(evaluation.each(splat, element, scope));
            if (before > start) {
                evaluation.withdraw(before);
            }
        }
        return results;
    }
}
