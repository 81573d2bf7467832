package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Unification;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueLimits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Functions that make one sequence from others. */
final class ListFunctions {
    private static final int LONGEST_RANGE = 1024;

    private ListFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("chunklist")
                        .parameter("list", Shapes.ANY_LIST, Accepts.MARKS)
                        .parameter("size", Type.NUMBER, Accepts.MARKS)
                        .returns(arguments -> Type.list(arguments.type(0)))
                        .body(ListFunctions::chunks),
                Builtin.named("compact")
                        .parameter("list", Shapes.STRINGS)
                        .returns(Shapes.STRINGS)
                        .body(arguments -> arguments.areWhollyKnown()
                                ? Value.list(
                                        Type.STRING,
                                        arguments.elements(0).stream()
                                                .filter(element -> !element.isNull()
                                                        && !Shapes.text(element).isEmpty())
                                                .toList())
                                : arguments.unknownResult()),
                Builtin.named("concat")
                        .rest("seqs", Type.DYNAMIC, Accepts.MARKS)
                        .returns(ListFunctions::concatType)
                        .body(ListFunctions::concat),
                Builtin.named("distinct")
                        .parameter("list", Shapes.ANY_LIST)
                        .returns(arguments -> arguments.type(0))
                        .body(arguments -> arguments.areWhollyKnown()
                                ? like(
                                        arguments.resultType(),
                                        arguments.elements(0).stream()
                                                .distinct()
                                                .toList())
                                : arguments.unknownResult()),
                Builtin.named("flatten")
                        .parameter("list", Type.DYNAMIC, Accepts.MARKS)
                        .body(ListFunctions::flatten),
                Builtin.named("range")
                        .rest("params", Type.NUMBER)
                        .returns(Type.list(Type.NUMBER))
                        .body(ListFunctions::range),
                Builtin.named("reverse")
                        .parameter("list", Type.DYNAMIC, Accepts.MARKS)
                        .returns(arguments -> switch (arguments.type(0)) {
                            case Type.TupleType tuple ->
                                Type.tuple(tuple.elements().reversed());
                            case Type.ListType list -> list;
                            case Type.SetType set -> Type.list(set.element());
                            default -> throw arguments.reject(0, "it must be a list, set or tuple");
                        })
                        .body(arguments -> like(
                                        arguments.resultType(),
                                        arguments.elements(0).reversed())
                                .marked(arguments.outerMarks())),
                Builtin.named("slice")
                        .parameter("list", Type.DYNAMIC, Accepts.MARKS)
                        .number("start_index")
                        .number("end_index")
                        .returns(ListFunctions::sliceType)
                        .body(arguments -> like(arguments.resultType(), slice(arguments.elements(0), arguments))
                                .marked(arguments.outerMarks())),
                Builtin.named("sort")
                        .parameter("list", Shapes.STRINGS, Accepts.UNKNOWN)
                        .returns(Shapes.STRINGS)
                        .body(ListFunctions::sort));
    }

    /** A list if that is the type, and otherwise a tuple. */
    private static Value like(Type type, List<Value> elements) {
        return type instanceof Type.ListType list ? Value.list(list.element(), elements) : Value.tuple(elements);
    }

    private static Value chunks(Arguments arguments) {
        long size = arguments.integer(1);
        arguments.require(size >= 0, 1, "the size must not be negative");
        List<Value> elements = arguments.elements(0);
        int step = (int) (size == 0 ? elements.size() : Math.min(size, elements.size()));
        List<Value> chunks = new ArrayList<>();
        for (int start = 0; start < elements.size(); start += step) {
            chunks.add(like(arguments.type(0), elements.subList(start, Math.min(start + step, elements.size()))));
        }
        return like(arguments.resultType(), chunks).marked(arguments.outerMarks());
    }

    private static Type concatType(Arguments arguments) {
        if (arguments.count() == 0) {
            throw new ValueException("it needs at least one list");
        }
        List<Type> types = arguments.all().stream().map(Value::type).toList();
        if (types.stream().allMatch(type -> type instanceof Type.ListType)) {
            Optional<Type> common = Unification.unify(types);
            if (common.isPresent()) {
                return common.get();
            }
        }
        List<Type> members = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            arguments.require(Shapes.isOrdered(types.get(index)), index, "it must be a list or tuple");
            if (types.get(index) instanceof Type.TupleType tuple) {
                members.addAll(tuple.elements());
            } else if (arguments.get(index).isKnown()) {
                members.addAll(Collections.nCopies(arguments.elements(index).size(), Shapes.element(types.get(index))));
            } else {
                return Type.DYNAMIC;
            }
            ValueLimits.checkElements(members.size());
        }
        return Type.tuple(members);
    }

    private static Value concat(Arguments arguments) {
        Type type = arguments.resultType();
        List<Value> elements = new ArrayList<>();
        for (int index = 0; index < arguments.count(); index++) {
            Value part = arguments.get(index);
            elements.addAll(Shapes.elements(type instanceof Type.ListType ? Builtin.convert(part, type, index) : part));
            ValueLimits.checkElements(elements.size());
        }
        return like(type, elements).marked(arguments.outerMarks());
    }

    private static Value flatten(Arguments arguments) {
        if (!Shapes.isSequence(arguments.type(0))) {
            arguments.require(!arguments.areWhollyKnown(), 0, "it must be a list, set or tuple");
            return Value.UNKNOWN;
        }
        List<Value> leaves = new ArrayList<>();
        Set<Mark> marks = EnumSet.noneOf(Mark.class);
        boolean complete = collectLeaves(arguments.get(0), leaves, marks, arguments);
        return (complete ? Value.tuple(leaves) : Value.UNKNOWN).marked(marks);
    }

    /** False if an unknown leaves the number of leaves open. */
    private static boolean collectLeaves(Value sequence, List<Value> leaves, Set<Mark> marks, Arguments arguments) {
        arguments.checkCancellation();
        marks.addAll(sequence.marks());
        if (!Shapes.hasKnownLength(sequence)) {
            return false;
        }
        boolean complete = true;
        for (Value element : Shapes.elements(sequence)) {
            if (element.unmarked() instanceof Sequence || (!element.isKnown() && Shapes.isSequence(element.type()))) {
                complete &= collectLeaves(element, leaves, marks, arguments);
            } else {
                complete &= element.isKnown() || !element.type().equals(Type.DYNAMIC);
                leaves.add(element);
            }
        }
        ValueLimits.checkElements(leaves.size());
        return complete;
    }

    private static Value range(Arguments arguments) {
        int count = arguments.count();
        if (count < 1 || count > 3) {
            throw new ValueException("it takes one, two or three arguments");
        }
        NumberValue start = count == 1 ? Value.of(0) : arguments.number(0);
        NumberValue end = arguments.number(count == 1 ? 0 : 1);
        NumberValue step = count == 3 ? arguments.number(2) : Value.of(end.compareTo(start) < 0 ? -1 : 1);
        int direction = step.signum() < 0 ? -1 : 1;
        arguments.require(Integer.signum(end.compareTo(start)) * direction >= 0, 1, "the step leads away from the end");
        List<Value> numbers = new ArrayList<>();
        for (NumberValue next = start; Integer.signum(end.compareTo(next)) * direction > 0; next = next.add(step)) {
            arguments.require(step.signum() != 0, 2, "the step must not be zero");
            if (numbers.size() == LONGEST_RANGE) {
                throw new ValueException("a range has at most " + LONGEST_RANGE + " numbers");
            }
            numbers.add(next);
        }
        return Value.list(Type.NUMBER, numbers);
    }

    private static Type sliceType(Arguments arguments) {
        Type type = arguments.type(0);
        arguments.require(!(type instanceof Type.SetType), 0, "a set has no order; convert it with tolist first");
        arguments.require(Shapes.isOrdered(type), 0, "it must be a list or tuple");
        long length = type instanceof Type.TupleType tuple
                ? tuple.elements().size()
                : arguments.get(0).isKnown() ? arguments.elements(0).size() : Long.MAX_VALUE;
        for (int index = 1; index <= 2; index++) {
            if (arguments.get(index).isKnown()) {
                arguments.require(arguments.integer(index) >= 0, index, "an index must not be negative");
                arguments.require(
                        arguments.integer(index) <= length,
                        index,
                        "an index must not be greater than the length of the list");
            }
        }
        boolean bounded = arguments.get(1).isKnown() && arguments.get(2).isKnown();
        arguments.require(
                !bounded || arguments.integer(1) <= arguments.integer(2), 1, "the start must not be after the end");
        if (type instanceof Type.TupleType tuple) {
            return bounded ? Type.tuple(slice(tuple.elements(), arguments)) : Type.DYNAMIC;
        }
        return type;
    }

    private static <T> List<T> slice(List<T> all, Arguments arguments) {
        return all.subList((int) arguments.integer(1), (int) arguments.integer(2));
    }

    private static Value sort(Arguments arguments) {
        if (arguments.areWhollyKnown()) {
            return Shapes.strings(
                    arguments.strings(0).stream().sorted(Text.ORDER).toList());
        }
        if (arguments.get(0) instanceof UnknownValue(Type _, Refinement facts)) {
            return arguments.unknownResult().refined(Refinement.NONE.withLength(facts.minLength(), facts.maxLength()));
        }
        return Value.list(Type.STRING, Collections.nCopies(arguments.elements(0).size(), Value.unknown(Type.STRING)));
    }
}
