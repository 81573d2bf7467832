package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class MapFunctions {
    private static final String NEEDS_MAPPING = "it must be a map or an object";

    private MapFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("keys")
                        .parameter("inputMap", Type.DYNAMIC, Accepts.UNKNOWN, Accepts.MARKS)
                        .returns(Shapes.STRINGS)
                        .body(arguments -> keys(arguments).marked(arguments.outerMarks())),
                Builtin.named("values")
                        .parameter("mapping", Type.DYNAMIC, Accepts.MARKS)
                        .returns(arguments -> switch (arguments.type(0)) {
                            case Type.MapType map -> Type.list(map.element());
                            case Type.ObjectType object ->
                                Type.tuple(List.copyOf(object.attributes().values()));
                            default -> throw arguments.reject(0, NEEDS_MAPPING);
                        })
                        .body(MapFunctions::values),
                Builtin.named("lookup")
                        .parameter("inputMap", Type.DYNAMIC, Accepts.MARKS)
                        .parameter("key", Type.STRING, Accepts.MARKS)
                        .rest("default", Type.DYNAMIC, Accepts.NULL, Accepts.UNKNOWN, Accepts.UNTYPED, Accepts.MARKS)
                        .returns(MapFunctions::lookupType)
                        .orNull()
                        .body(arguments -> lookup(arguments)
                                .marked(arguments.get(0).marks())
                                .marked(arguments.get(1).marks())),
                Builtin.named("merge")
                        .rest("maps", Type.DYNAMIC, Accepts.NULL, Accepts.UNTYPED, Accepts.MARKS)
                        .returns(MapFunctions::mergeType)
                        .body(MapFunctions::merge),
                Builtin.named("transpose")
                        .parameter("values", Type.map(Shapes.STRINGS))
                        .returns(Type.map(Shapes.STRINGS))
                        .body(MapFunctions::transpose),
                Builtin.named("zipmap")
                        .parameter("keys", Shapes.STRINGS, Accepts.MARKS)
                        .parameter("values", Type.DYNAMIC, Accepts.MARKS)
                        .returns(MapFunctions::zipType)
                        .body(arguments -> zip(arguments).marked(arguments.outerMarks())));
    }

    private static Value keys(Arguments arguments) {
        arguments.require(Shapes.isMapping(arguments.type(0)), 0, NEEDS_MAPPING);
        if (arguments.type(0) instanceof Type.ObjectType object) {
            return Value.tuple(
                    object.attributes().keySet().stream().map(Value::of).toList());
        }
        return arguments.get(0).isKnown() ? Shapes.strings(arguments.entries(0).keySet()) : arguments.unknownResult();
    }

    private static Value values(Arguments arguments) {
        List<Value> values = List.copyOf(arguments.entries(0).values());
        Value result = arguments.resultType() instanceof Type.ListType list
                ? Value.list(list.element(), values)
                : Value.tuple(values);
        return result.marked(arguments.outerMarks());
    }

    private static Type lookupType(Arguments arguments) {
        arguments.require(arguments.count() <= 3, 3, "too many arguments: it takes two or three");
        if (arguments.type(0) instanceof Type.MapType map) {
            if (arguments.count() == 3) {
                Builtin.convert(arguments.get(2), map.element(), 2);
            }
            return map.element();
        }
        if (!(arguments.type(0) instanceof Type.ObjectType object)) {
            throw arguments.reject(0, NEEDS_MAPPING);
        }
        if (!arguments.get(1).isKnown()) {
            return Type.DYNAMIC;
        }
        Type attribute = object.attributes().get(arguments.string(1));
        return attribute != null ? attribute : fallback(arguments).type();
    }

    private static Value lookup(Arguments arguments) {
        Value found = arguments.entries(0).get(arguments.string(1));
        return found != null ? found : Builtin.convert(fallback(arguments), arguments.resultType(), 2);
    }

    private static Value fallback(Arguments arguments) {
        if (arguments.count() < 3) {
            throw arguments.reject(1, "there is no key " + arguments.quoted(1) + ", and no default");
        }
        return arguments.get(2);
    }

    /** The type that all arguments share, or else an object, whose attributes are worked out only for an unknown. */
    private static Type mergeType(Arguments arguments) {
        boolean alike = true;
        for (int index = 0; index < arguments.count(); index++) {
            if (Shapes.isUntyped(arguments.get(index))) {
                return Type.DYNAMIC;
            }
            arguments.require(Shapes.isMapping(arguments.type(index)), index, NEEDS_MAPPING);
            alike = alike && arguments.type(index).equals(arguments.type(0));
        }
        if (alike && arguments.count() > 0) {
            return arguments.type(0);
        }
        if (arguments.all().stream().allMatch(Value::isKnown)) {
            return Type.DYNAMIC;
        }
        Map<String, Type> attributes = new HashMap<>();
        for (Value value : arguments.all()) {
            if (value.unmarked() instanceof Mapping mapping) {
                mapping.entries().forEach((key, member) -> attributes.put(key, member.type()));
            } else if (!value.isNull()) {
                if (!(value.type() instanceof Type.ObjectType object)) {
                    return Type.DYNAMIC;
                }
                attributes.putAll(object.attributes());
            }
        }
        return Type.object(attributes);
    }

    private static Value merge(Arguments arguments) {
        Map<String, Value> merged = new HashMap<>();
        Set<Mark> marks = Set.of();
        for (int index = 0; index < arguments.count(); index++) {
            if (!arguments.get(index).isNull()) {
                arguments.require(arguments.get(index).unmarked() instanceof Mapping, index, NEEDS_MAPPING);
                arguments.checkCancellation();
                merged.putAll(arguments.entries(index));
                marks = Marks.union(marks, arguments.get(index).marks());
            }
        }
        Value result = arguments.resultType() instanceof Type.MapType map
                ? Value.map(map.element(), merged)
                : Value.object(merged);
        return result.marked(marks);
    }

    private static Value transpose(Arguments arguments) {
        if (!arguments.areWhollyKnown()) {
            return arguments.unknownResult();
        }
        Map<String, List<String>> holders = new HashMap<>();
        arguments.entries(0).forEach((key, list) -> {
            arguments.require(!list.isNull(), 0, "its lists must not be null");
            for (Value element : Shapes.elements(list)) {
                arguments.require(!element.isNull(), 0, "its lists must not hold a null");
                holders.computeIfAbsent(Shapes.text(element), _ -> new ArrayList<>())
                        .add(key);
            }
        });
        Map<String, Value> result = new HashMap<>();
        holders.forEach((key, list) -> result.put(key, Shapes.strings(list)));
        return Value.map(Shapes.STRINGS, result);
    }

    private static Type zipType(Arguments arguments) {
        if (arguments.type(1) instanceof Type.ListType list) {
            return Type.map(list.element());
        }
        if (!(arguments.type(1) instanceof Type.TupleType tuple)) {
            throw arguments.reject(1, "it must be a list or tuple");
        }
        return arguments.get(0).isWhollyKnown() ? Type.object(pair(arguments, tuple.elements())) : Type.DYNAMIC;
    }

    private static Value zip(Arguments arguments) {
        if (!arguments.get(0).isWhollyKnown()) {
            return arguments.unknownResult();
        }
        Map<String, Value> entries = pair(arguments, arguments.elements(1));
        Value result = arguments.resultType() instanceof Type.MapType map
                ? Value.map(map.element(), entries)
                : Value.object(entries);
        return result.marked(arguments.get(0).deepMarks());
    }

    private static <T> Map<String, T> pair(Arguments arguments, List<T> values) {
        List<String> keys = arguments.strings(0);
        arguments.require(keys.size() == values.size(), 1, "there must be as many values as keys");
        Map<String, T> pairs = new HashMap<>();
        for (int index = 0; index < keys.size(); index++) {
            pairs.put(keys.get(index), values.get(index));
        }
        return pairs;
    }
}
