package dev.loam.engine.value;

import java.util.List;

public final class Equality {
    private enum Answer {
        YES,
        NO,
        UNKNOWN
    }

    private Equality() {}

    /** The language's {@code ==}: a bool, unknown where it cannot be told yet, with the deep marks of both sides. */
    public static Value equal(Value left, Value right) {
        Answer answer = compare(Marks.strip(left), Marks.strip(right));
        Value result = answer == Answer.UNKNOWN ? Value.unknown(Type.BOOL).notNull() : Value.of(answer == Answer.YES);
        return result.marked(Marks.union(left.deepMarks(), right.deepMarks()));
    }

    /** Whether {@link #equal} is known to be true, marks aside. */
    public static boolean certainlyEqual(Value left, Value right) {
        return left.isWhollyKnown()
                && right.isWhollyKnown()
                && compare(Marks.strip(left), Marks.strip(right)) == Answer.YES;
    }

    private static Answer compare(Value left, Value right) {
        if (left instanceof UnknownValue unknown) {
            return couldBecome(unknown, right) ? Answer.UNKNOWN : Answer.NO;
        }
        if (right instanceof UnknownValue) {
            return compare(right, left);
        }
        if (left.isNull() || right.isNull()) {
            return left.isNull() && right.isNull() ? Answer.YES : Answer.NO;
        }
        if (left.isWhollyKnown() && right.isWhollyKnown()) {
            return left.equals(right) ? Answer.YES : Answer.NO;
        }
        if (hasOpenType(left) || hasOpenType(right)) {
            return couldMatch(left.type(), right.type()) ? Answer.UNKNOWN : Answer.NO;
        }
        if (!left.type().equals(right.type())) {
            return Answer.NO;
        }
        return switch (left) {
            case SetValue _ -> Answer.UNKNOWN;
            case Sequence sequence -> compareInOrder(sequence.elements(), ((Sequence) right).elements());
            case Mapping mapping
            when mapping.sorted().hasSameNames(((Mapping) right).sorted()) ->
                compareInOrder(
                        mapping.sorted().values(), ((Mapping) right).sorted().values());
            default -> Answer.NO;
        };
    }

    /** Like tofu, it does not look past the first pair that is undecided. */
    private static Answer compareInOrder(List<Value> left, List<Value> right) {
        Answer answer = left.size() == right.size() ? Answer.YES : Answer.NO;
        for (int position = 0; answer == Answer.YES && position < left.size(); position++) {
            answer = compare(left.get(position), right.get(position));
        }
        return answer;
    }

    private static boolean couldBecome(UnknownValue unknown, Value other) {
        return !other.isKnown()
                || (unknown.refinement().allows(other)
                        && (other.isNull() || TypeFit.matches(other.type(), unknown.type(), !other.isWhollyKnown())));
    }

    private static boolean hasOpenType(Value value) {
        if (value.isWhollyKnown() || !value.type().hasDynamic()) {
            return false;
        }
        return switch (value) {
            case Sequence sequence -> sequence.elements().stream().anyMatch(Equality::hasOpenType);
            case Mapping mapping -> mapping.entries().values().stream().anyMatch(Equality::hasOpenType);
            default -> true;
        };
    }

    private static boolean couldMatch(Type left, Type right) {
        return TypeFit.matches(left, right, true);
    }
}
