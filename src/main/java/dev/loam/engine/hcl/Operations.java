package dev.loam.engine.hcl;

import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.List;
import java.util.Set;

/** The unary and binary operators. */
final class Operations {
    private static final String INVALID_OPERAND = "Invalid operand";

    private Operations() {}

    static Value not(Evaluation evaluation, Expression.Not not, Scope scope) {
        Value operand = evaluation.operand(not.operand(), Type.BOOL, INVALID_OPERAND, scope);
        return operand.unmarked() instanceof BoolValue truth
                ? Value.of(!truth.isTrue()).marked(operand.marks())
                : Unknowns.BOOL;
    }

    static Value negate(Evaluation evaluation, Expression.Negation negation, Scope scope) {
        Value operand = evaluation.operand(negation.operand(), Type.NUMBER, INVALID_OPERAND, scope);
        return operand.unmarked() instanceof NumberValue number
                ? number.negate().marked(operand.marks())
                : Unknowns.NUMBER;
    }

    static Value evaluate(Evaluation evaluation, Expression.Operation operation, Scope scope) {
        int start = evaluation.checkpoint();
        Value result = evaluation.value(operation.first(), scope);
        Expression left = operation.first();
        for (Expression.Operation.Operand operand : operation.rest()) {
            Pair pair = new Pair(evaluation, scope, start, left, operand.expression());
            result = switch (operand.operator()) {
                case AND -> pair.logic(result, BoolValue.FALSE);
                case OR -> pair.logic(result, BoolValue.TRUE);
                case EQUAL -> pair.equality(result, true);
                case NOT_EQUAL -> pair.equality(result, false);
                case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                    pair.numeric(result, operand.operator(), Type.BOOL);
                case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO -> pair.numeric(result, operand.operator(), Type.NUMBER);
            };
            left = operation;
        }
        return result;
    }

    /** @param start the checkpoint from before the left side, which has been evaluated already */
    private record Pair(Evaluation evaluation, Scope scope, int start, Expression left, Expression right) {
        Value equality(Value first, boolean wanted) {
            Value second = evaluation.value(right, scope);
            if (evaluation.failedSince(start)) {
                return Value.unknown(Type.BOOL).marked(first.marks()).marked(second.marks());
            }
            Value equal = Equality.equal(first, second);
            Value result =
                    equal.unmarked() instanceof BoolValue truth ? Value.of(truth.isTrue() == wanted) : Unknowns.BOOL;
            return result.marked(equal.marks());
        }

        /** Both sides are evaluated, for their types and marks. One that settles the result silences the other's errors. */
        Value logic(Value given, BoolValue decisive) {
            int middle = evaluation.checkpoint();
            Value other = evaluation.value(right, scope);
            int end = evaluation.checkpoint();
            Value first = evaluation.convert(given, Type.BOOL, INVALID_OPERAND, left, scope);
            Value second = evaluation.convert(other, Type.BOOL, INVALID_OPERAND, right, scope);
            if (evaluation.failedSince(end)) {
                return Value.unknown(Type.BOOL);
            }
            Set<Mark> marks = Marks.union(first.marks(), second.marks());
            if (settles(first, decisive)) {
                evaluation.withdraw(middle);
                return decisive.marked(marks);
            }
            if (settles(second, decisive)) {
                List<Problem> kept = evaluation.withdraw(middle);
                evaluation.withdraw(start);
                evaluation.restore(kept);
                return decisive.marked(marks);
            }
            if (!first.isKnown() && middle == start) {
                evaluation.withdraw(middle);
            }
            if (!first.isKnown() || !second.isKnown()) {
                return Unknowns.BOOL.marked(marks);
            }
            evaluation.require(first, Type.BOOL, INVALID_OPERAND, left, scope);
            evaluation.require(second, Type.BOOL, INVALID_OPERAND, right, scope);
            return evaluation.failedSince(start)
                    ? Value.unknown(Type.BOOL)
                    : Value.of(!decisive.isTrue()).marked(marks);
        }

        private static boolean settles(Value side, BoolValue decisive) {
            return side.unmarked() == decisive || (side.isNull() && decisive == BoolValue.FALSE);
        }

        Value numeric(Value given, Operator operator, Type resultType) {
            Value other = evaluation.value(right, scope);
            int end = evaluation.checkpoint();
            Value first = evaluation.require(given, Type.NUMBER, INVALID_OPERAND, left, scope);
            Value second = evaluation.require(other, Type.NUMBER, INVALID_OPERAND, right, scope);
            if (evaluation.failedSince(end)) {
                return Value.unknown(resultType);
            }
            Set<Mark> marks = Marks.union(first.marks(), second.marks());
            if (evaluation.failedSince(start)) {
                return Value.unknown(resultType).marked(marks);
            }
            try {
                return apply(operator, first.unmarked(), second.unmarked()).marked(marks);
            } catch (ValueException failure) {
                evaluation.fail(new Problem.Found(
                        left.range().through(right.range()),
                        "Operation failed",
                        "The operator " + operator.symbol() + " has no result for these values.",
                        () -> marks.isEmpty() ? "The reason: " + failure.describe() + "." : "",
                        right,
                        scope));
                return Value.unknown(resultType);
            }
        }
    }

    private static Value apply(Operator operator, Value first, Value second) {
        return switch (operator) {
            case LESS -> less(first, second);
            case GREATER -> less(second, first);
            case LESS_OR_EQUAL -> lessOrEqual(first, second);
            case GREATER_OR_EQUAL -> lessOrEqual(second, first);
            default ->
                first instanceof NumberValue left && second instanceof NumberValue right
                        ? calculate(operator, left, right)
                        : Unknowns.NUMBER;
        };
    }

    private static NumberValue calculate(Operator operator, NumberValue left, NumberValue right) {
        return switch (operator) {
            case ADD -> left.add(right);
            case SUBTRACT -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case DIVIDE -> left.divide(right);
            case MODULO -> left.modulo(right);
            default -> throw new IllegalArgumentException(operator.name());
        };
    }

    private static Value less(Value low, Value high) {
        if (low instanceof NumberValue left && high instanceof NumberValue right) {
            return Value.of(left.compareTo(right) < 0);
        }
        if (Unknowns.certainlyBelow(low, high)) {
            return BoolValue.TRUE;
        }
        return Unknowns.certainlyBelow(high, low) ? BoolValue.FALSE : Unknowns.BOOL;
    }

    /** Equality has its own rule for fractions, so this is not the negation of the opposite comparison. */
    private static Value lessOrEqual(Value low, Value high) {
        Value less = less(low, high);
        if (less == BoolValue.TRUE) {
            return less;
        }
        Value equal = Equality.equal(low, high);
        return equal == BoolValue.TRUE || (less.isKnown() && equal.isKnown()) ? equal : Unknowns.BOOL;
    }
}
