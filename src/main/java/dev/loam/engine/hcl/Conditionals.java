package dev.loam.engine.hcl;

import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Unification;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Both results are evaluated, since together they decide the type. Only the chosen one's errors count. */
final class Conditionals {
    private static final String INCONSISTENT = "Inconsistent conditional result types";

    private Conditionals() {}

    static Value evaluate(Evaluation evaluation, Expression.Conditional conditional, Scope scope) {
        int start = evaluation.checkpoint();
        Value whenTrue = evaluation.value(conditional.whenTrue(), scope);
        List<Problem> trueProblems = evaluation.withdraw(start);
        Value whenFalse = evaluation.value(conditional.whenFalse(), scope);
        List<Problem> falseProblems = evaluation.withdraw(start);

        Optional<Type> shared = sharedType(whenTrue, whenFalse);
        if (shared.isEmpty()) {
            boolean hidden = whenTrue.isHidden() || whenFalse.isHidden();
            return evaluation.fail(
                    conditional,
                    scope,
                    INCONSISTENT,
                    "The two results must convert to one type.",
                    () -> hidden ? "" : difference("", whenTrue.type(), whenFalse.type()));
        }
        Type type = shared.get();
        Value given = evaluation.value(conditional.condition(), scope);
        Set<Mark> marks = Marks.union(given.marks(), Marks.union(whenTrue.marks(), whenFalse.marks()));
        if (!given.isKnown()) {
            return Unknowns.either(whenTrue.unmarked(), whenFalse.unmarked(), type)
                    .marked(marks);
        }
        Value condition = evaluation.require(given, Type.BOOL, "Invalid condition", conditional.condition(), scope);
        if (!(condition.unmarked() instanceof BoolValue truth)) {
            return Value.unknown(type);
        }
        evaluation.restore(truth.isTrue() ? trueProblems : falseProblems);
        return evaluation
                .convert(
                        truth.isTrue() ? whenTrue : whenFalse,
                        type,
                        INCONSISTENT,
                        truth.isTrue() ? conditional.whenTrue() : conditional.whenFalse(),
                        scope)
                .marked(marks);
    }

    private static Optional<Type> sharedType(Value first, Value second) {
        if (first.equals(Value.NULL)) {
            return Optional.of(second.type());
        }
        if (second.equals(Value.NULL)) {
            return Optional.of(first.type());
        }
        if (Unknowns.isUntyped(first) || Unknowns.isUntyped(second)) {
            return Optional.of(Type.DYNAMIC);
        }
        return first.type().equals(second.type())
                ? Optional.of(first.type())
                : Unification.unify(List.of(first.type(), second.type()));
    }

    /** Names the innermost place where the two types part. */
    private static String difference(String path, Type first, Type second) {
        String place = path.isEmpty() ? "The" : "At " + path + ", the";
        if (first instanceof Type.ObjectType one && second instanceof Type.ObjectType other) {
            Set<String> names = new TreeSet<>(one.attributes().keySet());
            names.addAll(other.attributes().keySet());
            for (String name : names) {
                Type left = one.attributes().get(name);
                Type right = other.attributes().get(name);
                if (left == null || right == null) {
                    return place + (left == null ? " false" : " true") + " result has the attribute " + Text.quote(name)
                            + ", which the other lacks.";
                }
                if (clash(left, right)) {
                    return difference(path + "." + name, left, right);
                }
            }
        } else if (first instanceof Type.TupleType(List<Type> one)
                && second instanceof Type.TupleType(List<Type> other)) {
            if (one.size() != other.size()) {
                return place + " true result has " + one.size() + " elements and the false one " + other.size()
                        + ", and the elements share no type.";
            }
            for (int at = 0; at < one.size(); at++) {
                if (clash(one.get(at), other.get(at))) {
                    return difference(path + "[" + at + "]", one.get(at), other.get(at));
                }
            }
        } else if (first instanceof Type.CollectionType one
                && second instanceof Type.CollectionType other
                && clash(one.element(), other.element())) {
            return difference(path + "[*]", one.element(), other.element());
        }
        return place + " true result is of type " + first.describe() + " and the false one of type " + second.describe()
                + ".";
    }

    private static boolean clash(Type first, Type second) {
        return Unification.unify(List.of(first, second)).isEmpty();
    }
}
