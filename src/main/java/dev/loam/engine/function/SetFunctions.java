package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueLimits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

final class SetFunctions {
    private static final Type ANY_SET = Type.set(Type.DYNAMIC);

    /** Past these, tofu gives an unknown product no bounds. */
    private static final int LONGEST_BOUNDED_FACTOR = 1024;

    private static final int LONGEST_BOUNDED_PRODUCT = 2048;

    private SetFunctions() {}

    static List<Builtin> define() {
        return List.of(
                several("setunion").body(arguments -> combine(arguments, Set::addAll)),
                several("setintersection")
                        .body(arguments -> arguments.areWhollyKnown()
                                ? combine(arguments, Set::retainAll)
                                : arguments.unknownResult()),
                Builtin.named("setsubtract")
                        .parameter("a", ANY_SET)
                        .parameter("b", ANY_SET)
                        .returns(SetFunctions::commonType)
                        .body(arguments -> arguments.areWhollyKnown()
                                ? combine(arguments, Set::removeAll)
                                : arguments.unknownResult()),
                Builtin.named("setproduct")
                        .rest("sets", Type.DYNAMIC, Accepts.UNKNOWN, Accepts.MARKS)
                        .returns(SetFunctions::productType)
                        .body(arguments -> product(arguments).marked(arguments.outerMarks())));
    }

    private static Builtin.Signature several(String name) {
        return Builtin.named(name)
                .parameter("first_set", ANY_SET)
                .rest("other_sets", ANY_SET)
                .returns(SetFunctions::commonType);
    }

    private static Type commonType(Arguments arguments) {
        List<Type> types = arguments.all().stream()
                .filter(value -> !(value instanceof SetValue set
                        && set.elements().isEmpty()
                        && set.type().equals(ANY_SET)))
                .map(value -> Shapes.element(value.type()))
                .toList();
        return types.isEmpty() ? ANY_SET : Type.set(Shapes.unify(types, "the elements of the sets"));
    }

    private static Value combine(Arguments arguments, BiConsumer<Set<Value>, Set<Value>> operation) {
        Set<Value> known = new HashSet<>();
        List<Value> result = new ArrayList<>();
        for (int index = 0; index < arguments.count(); index++) {
            arguments.checkCancellation();
            Set<Value> members = new HashSet<>();
            for (Value element :
                    Shapes.elements(Builtin.convert(arguments.get(index), arguments.resultType(), index))) {
                (element.isWhollyKnown() ? members : result).add(element);
            }
            if (index == 0) {
                known = members;
            } else {
                operation.accept(known, members);
            }
        }
        result.addAll(known);
        return Value.set(
                result.isEmpty()
                        ? Shapes.element(arguments.resultType())
                        : result.getFirst().type(),
                result);
    }

    private static Type productType(Arguments arguments) {
        if (arguments.count() < 2) {
            throw new ValueException("it needs at least two arguments");
        }
        List<Type> members = new ArrayList<>();
        for (int index = 0; index < arguments.count(); index++) {
            arguments.require(Shapes.isSequence(arguments.type(index)), index, "it must be a set, list or tuple");
            if (arguments.type(index) instanceof Type.TupleType(List<Type> types)) {
                members.add(types.isEmpty() ? Type.DYNAMIC : Shapes.unify(types, "the elements of an argument"));
            } else {
                members.add(Shapes.element(arguments.type(index)));
            }
        }
        return arguments.all().stream().allMatch(value -> Shapes.isOrdered(value.type()))
                ? Type.list(Type.tuple(members))
                : Type.set(Type.tuple(members));
    }

    private static Value product(Arguments arguments) {
        if (!arguments.all().stream().allMatch(Shapes::hasKnownLength)) {
            return unknownProduct(arguments);
        }
        Type.TupleType row = (Type.TupleType) Shapes.element(arguments.resultType());
        List<List<Value>> factors = new ArrayList<>();
        long total = 1;
        for (int index = 0; index < arguments.count(); index++) {
            int position = index;
            factors.add(arguments.elements(index).stream()
                    .map(element -> Builtin.convert(element, row.elements().get(position), position))
                    .toList());
            total = Math.min(total * factors.getLast().size(), Integer.MAX_VALUE);
        }
        ValueLimits.checkElements(total * factors.size());
        List<Value> rows = new ArrayList<>();
        for (int number = 0; number < total; number++) {
            arguments.checkCancellation();
            List<Value> picks = new ArrayList<>(factors.size());
            int rest = number;
            for (List<Value> factor : factors.reversed()) {
                picks.add(factor.get(rest % factor.size()));
                rest /= factor.size();
            }
            rows.add(Value.tuple(picks.reversed()));
        }
        Type element = rows.isEmpty() ? row : rows.getFirst().type();
        return arguments.resultType() instanceof Type.ListType ? Value.list(element, rows) : Value.set(element, rows);
    }

    private static Value unknownProduct(Arguments arguments) {
        long most = 1;
        boolean inhabited = true;
        for (Value value : arguments.all()) {
            if (value.isKnown() && !Shapes.hasKnownLength(value)) {
                return arguments.unknownResult();
            }
            int longest = value.type() instanceof Type.TupleType tuple
                    ? tuple.elements().size()
                    : value.unmarked() instanceof UnknownValue unknown
                            ? unknown.refinement().maxLength()
                            : Shapes.elements(value).size();
            inhabited &= value.type() instanceof Type.TupleType
                    || !(value.unmarked() instanceof UnknownValue unknown)
                    || unknown.refinement().minLength() > 0;
            most *= longest;
            if (longest > LONGEST_BOUNDED_FACTOR || most > LONGEST_BOUNDED_PRODUCT) {
                return arguments.unknownResult();
            }
        }
        return arguments
                .unknownResult()
                .refined(Refinement.NONE.withNotNull().withLength(inhabited && most > 0 ? 1 : 0, (int) most));
    }
}
