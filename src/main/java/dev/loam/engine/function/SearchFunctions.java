package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Functions that measure a collection, or pick from it. */
final class SearchFunctions {
    private SearchFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("alltrue")
                        .parameter("list", Type.list(Type.BOOL))
                        .returns(Type.BOOL)
                        .body(arguments -> arguments.elements(0).stream()
                                .filter(element -> element != BoolValue.TRUE)
                                .findFirst()
                                .<Value>map(first -> first.isKnown() ? BoolValue.FALSE : arguments.unknownResult())
                                .orElse(BoolValue.TRUE)),
                Builtin.named("anytrue")
                        .parameter("list", Type.list(Type.BOOL))
                        .returns(Type.BOOL)
                        .body(arguments -> arguments.elements(0).contains(BoolValue.TRUE)
                                ? BoolValue.TRUE
                                : arguments.areWhollyKnown() ? BoolValue.FALSE : arguments.unknownResult()),
                Builtin.named("coalesce")
                        .rest("vals", Type.DYNAMIC, Accepts.NULL, Accepts.UNKNOWN, Accepts.UNTYPED)
                        .returns(arguments -> Shapes.unify(
                                arguments.all().stream().map(Value::type).toList(), "the arguments"))
                        .body(SearchFunctions::coalesce),
                Builtin.named("coalescelist")
                        .rest("vals", Type.DYNAMIC, Accepts.NULL, Accepts.UNKNOWN, Accepts.UNTYPED)
                        .returns(SearchFunctions::coalesceListType)
                        .body(SearchFunctions::coalesceList),
                Builtin.named("contains")
                        .parameter("list", Type.DYNAMIC)
                        .parameter("value", Type.DYNAMIC)
                        .returns(Type.BOOL)
                        .body(SearchFunctions::contains),
                Builtin.named("element")
                        .parameter("list", Type.DYNAMIC, Accepts.MARKS)
                        .number("index")
                        .returns(arguments -> switch (arguments.type(0)) {
                            case Type.ListType list -> list.element();
                            case Type.TupleType tuple ->
                                arguments.get(1).isKnown() ? wrapped(tuple.elements(), arguments) : Type.DYNAMIC;
                            default -> throw arguments.reject(0, "it must be a list or tuple");
                        })
                        .orNull()
                        .body(arguments ->
                                wrapped(arguments.elements(0), arguments).marked(arguments.outerMarks())),
                Builtin.named("index")
                        .parameter("list", Type.DYNAMIC)
                        .parameter("value", Type.DYNAMIC)
                        .returns(Type.NUMBER)
                        .body(SearchFunctions::index),
                Builtin.named("length")
                        .parameter("value", Type.DYNAMIC, Accepts.UNKNOWN, Accepts.UNTYPED, Accepts.MARKS)
                        .returns(Type.NUMBER)
                        .body(arguments -> length(arguments).marked(arguments.outerMarks())),
                Builtin.named("matchkeys")
                        .parameter("values", Shapes.ANY_LIST)
                        .parameter("keys", Shapes.ANY_LIST)
                        .parameter("searchset", Shapes.ANY_LIST)
                        .returns(arguments -> {
                            keysType(arguments);
                            return arguments.type(0);
                        })
                        .body(SearchFunctions::matchKeys),
                Builtin.named("one")
                        .parameter("list", Type.DYNAMIC)
                        .returns(SearchFunctions::oneType)
                        .orNull()
                        .body(SearchFunctions::one));
    }

    private static Value coalesce(Arguments arguments) {
        for (int index = 0; index < arguments.count(); index++) {
            Value value = Builtin.convert(arguments.get(index), arguments.resultType(), index);
            if (!value.isKnown()) {
                return arguments.unknownResult();
            }
            if (!value.isNull()
                    && !(arguments.resultType().equals(Type.STRING)
                            && Shapes.text(value).isEmpty())) {
                return value;
            }
        }
        throw new ValueException("every argument is null or an empty string");
    }

    private static Type coalesceListType(Arguments arguments) {
        if (arguments.count() == 0) {
            throw new ValueException("it needs at least one list");
        }
        boolean alike = true;
        for (int index = 0; index < arguments.count(); index++) {
            if (!arguments.get(index).isKnown()) {
                return Type.DYNAMIC;
            }
            arguments.require(Shapes.isOrdered(arguments.type(index)), index, "it must be a list or tuple");
            alike &= arguments.type(index).equals(arguments.type(0));
        }
        return alike ? arguments.type(0) : Type.DYNAMIC;
    }

    private static Value coalesceList(Arguments arguments) {
        for (Value value : arguments.all()) {
            if (!value.isKnown()) {
                return arguments.unknownResult();
            }
            if (value instanceof Sequence sequence && !sequence.elements().isEmpty()) {
                return value;
            }
        }
        throw new ValueException("every argument is null or empty");
    }

    private static Value contains(Arguments arguments) {
        arguments.require(Shapes.isSequence(arguments.type(0)), 0, "it must be a list, set or tuple");
        Value result = BoolValue.FALSE;
        for (Value element : arguments.elements(0)) {
            Value equal = Equality.equal(element, arguments.get(1));
            if (equal == BoolValue.TRUE) {
                return equal;
            }
            result = equal.isKnown() ? result : arguments.unknownResult();
        }
        return result;
    }

    private static <T> T wrapped(List<T> all, Arguments arguments) {
        long index = arguments.integer(1);
        arguments.require(!all.isEmpty(), 0, "an empty list has no element");
        return all.get(Math.floorMod(index, all.size()));
    }

    private static Value index(Arguments arguments) {
        arguments.require(Shapes.isOrdered(arguments.type(0)), 0, "it must be a list or tuple");
        List<Value> elements = arguments.elements(0);
        for (int index = 0; index < elements.size(); index++) {
            Value equal = Equality.equal(elements.get(index), arguments.get(1));
            if (equal != BoolValue.FALSE) {
                return equal.isKnown() ? Value.of(index) : arguments.unknownResult();
            }
        }
        throw arguments.reject(1, "the list has no such element");
    }

    private static Value length(Arguments arguments) {
        Value value = arguments.get(0).unmarked();
        if (value instanceof StringValue(String text)) {
            return Value.of(new Characters(text).count());
        }
        return switch (value.type()) {
            case Type.Dynamic _ -> arguments.unknownResult();
            case Type.TupleType tuple -> Value.of(tuple.elements().size());
            case Type.ObjectType object -> Value.of(object.attributes().size());
            case Type.CollectionType _ -> Values.length(value);
            case Type.Primitive primitive -> {
                arguments.require(
                        primitive.equals(Type.STRING), 0, "it must be a string, a collection, a tuple or an object");
                int least = new Characters(((UnknownValue) value).refinement().prefix()).count();
                yield arguments
                        .unknownResult()
                        .refined(Refinement.NONE.withBounds(
                                Optional.of(new Refinement.Bound(Value.of(least), true)), Optional.empty()));
            }
        };
    }

    private static Type keysType(Arguments arguments) {
        return Shapes.unify(List.of(arguments.type(1), arguments.type(2)), "the keys and the search set");
    }

    private static Value matchKeys(Arguments arguments) {
        List<Value> values = arguments.elements(0);
        arguments.require(values.size() == arguments.elements(1).size(), 1, "there must be as many keys as values");
        Type element = Shapes.element(arguments.resultType());
        if (arguments.elements(2).isEmpty()) {
            return Value.list(element, List.of());
        }
        if (!arguments.get(0).isWhollyKnown() || !arguments.get(1).isWhollyKnown()) {
            return arguments.unknownResult();
        }
        Type type = keysType(arguments);
        List<Value> keys = Shapes.elements(Builtin.convert(arguments.get(1), type, 1));
        Set<Value> sought = new HashSet<>(Shapes.elements(Builtin.convert(arguments.get(2), type, 2)));
        List<Value> matches = IntStream.range(0, keys.size())
                .filter(index -> sought.contains(keys.get(index)))
                .mapToObj(values::get)
                .toList();
        return arguments.get(2).isWhollyKnown() || matches.size() == values.size()
                ? Value.list(element, matches)
                : arguments.unknownResult();
    }

    private static Type oneType(Arguments arguments) {
        return switch (arguments.type(0)) {
            case Type.ListType list -> list.element();
            case Type.SetType set -> set.element();
            case Type.TupleType(List<Type> members)
            when members.size() <= 1 -> members.isEmpty() ? Type.DYNAMIC : members.getFirst();
            default -> throw arguments.reject(0, "it must be a list, set or tuple with no more than one element");
        };
    }

    private static Value one(Arguments arguments) {
        if (!Shapes.hasKnownLength(arguments.get(0))) {
            return arguments.unknownResult();
        }
        List<Value> elements = arguments.elements(0);
        arguments.require(elements.size() <= 1, 0, "it must have no more than one element");
        return elements.isEmpty() ? Value.nullOf(arguments.resultType()) : elements.getFirst();
    }
}
