package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.ListValue;
import dev.loam.engine.value.MapValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.ObjectValue;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.TupleValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.Values;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Attributes and indexes. It asks a known value for its type only on the way to an error, since a big object's is costly.
 *
 * @param whole the expression that the steps belong to, for messages
 */
record Lookup(Evaluation evaluation, @Nullable Expression whole, Scope scope) {
    private static final String INVALID_INDEX = "Invalid index";
    private static final String UNSUPPORTED_ATTRIBUTE = "Unsupported attribute";

    Value steps(Value start, List<Step> steps, int first) {
        Value value = start;
        for (int at = first; at < steps.size(); at++) {
            value = step(value, steps.get(at));
        }
        return value;
    }

    Value step(Value value, Step step) {
        return switch (step) {
            case Step.Attribute(String name, SourceRange range) -> attribute(value, Text.normalize(name), range);
            case Step.Key(Value key, SourceRange range) ->
                index(value, key instanceof StringValue ? Evaluator.writtenAt(range, key) : key, range);
        };
    }

    private Value attribute(Value owner, String name, SourceRange range) {
        if (owner.unmarked() instanceof Mapping mapping) {
            Value found = mapping.entries().get(name);
            return found != null
                    ? found.marked(owner.marks())
                    : missing(
                            mapping instanceof MapValue ? "Missing map element" : UNSUPPORTED_ATTRIBUTE,
                            owner,
                            Value.of(name),
                            range);
        }
        if (owner.isNull()) {
            return fail(
                    range, "Attempt to get attribute from null value", "This value is null, so it has no attributes.");
        }
        if (owner.unmarked() instanceof Sequence) {
            return notAnObject(range);
        }
        return switch (owner.type()) {
            case Type.Dynamic _ -> Value.UNKNOWN.marked(owner.marks());
            case Type.MapType map -> Value.unknown(map.element()).marked(owner.marks());
            case Type.ObjectType object -> {
                Type type = object.attributes().get(name);
                yield type == null
                        ? missing(UNSUPPORTED_ATTRIBUTE, owner, Value.of(name), range)
                        : Value.unknown(type).marked(owner.marks());
            }
            case Type.Primitive _ -> fail(range, UNSUPPORTED_ATTRIBUTE, "A string, number or bool has no attributes.");
            case Type.ListType _, Type.SetType _, Type.TupleType _ -> notAnObject(range);
        };
    }

    private Value notAnObject(SourceRange range) {
        return fail(
                range,
                UNSUPPORTED_ATTRIBUTE,
                "A list, set or tuple has no attributes. Pick one element with an index, or all of them with [*].");
    }

    Value index(Value collection, Value key, SourceRange range) {
        if (collection.isNull()) {
            return fail(range, "Attempt to index null value", "This value is null, so it has no elements.");
        }
        if (key.isNull()) {
            return fail(range, INVALID_INDEX, "The key must not be null.");
        }
        if (Unknowns.isUntyped(collection) || Unknowns.isUntyped(key)) {
            return Value.UNKNOWN.marked(collection.marks());
        }
        Value plain = collection.unmarked();
        Type unknownType = plain instanceof UnknownValue unknown ? unknown.type() : Type.DYNAMIC;
        boolean positional = plain instanceof ListValue
                || plain instanceof TupleValue
                || unknownType instanceof Type.ListType
                || unknownType instanceof Type.TupleType;
        boolean named = plain instanceof Mapping
                || unknownType instanceof Type.MapType
                || unknownType instanceof Type.ObjectType;
        if (!positional && !named) {
            return fail(
                    range,
                    INVALID_INDEX,
                    collection.type() instanceof Type.SetType
                            ? "The elements of a set have no index or key. Go over them with 'for', or use tolist."
                            : "A string, number or bool has no elements.");
        }
        Value converted;
        try {
            converted = Conversion.convert(key, positional ? Type.NUMBER : Type.STRING);
        } catch (ValueException failure) {
            return fail(
                    range,
                    INVALID_INDEX,
                    positional ? "The index of a list or tuple must be a number." : "The key must be a string.");
        }
        return switch (converted.unmarked()) {
            case NumberValue position -> atPosition(collection, position, converted.marks(), range);
            case StringValue(String name)
            when plain instanceof Mapping mapping -> {
                Value found = mapping.entries().get(name);
                if (found == null) {
                    yield missing(INVALID_INDEX, collection, converted, range);
                }
                // As in tofu, an object's attribute does not take the marks of the key that chose it.
                yield found.marked(collection.marks()).marked(plain instanceof MapValue ? key.marks() : Set.of());
            }
            default -> unknownElement(collection);
        };
    }

    private Value atPosition(Value collection, NumberValue position, Set<Mark> keyMarks, SourceRange range) {
        long at = position.asLong().orElse(-1);
        int size;
        if (collection.unmarked() instanceof Sequence sequence) {
            size = sequence.elements().size();
            if (at >= 0 && at < size) {
                return sequence.elements()
                        .get((int) at)
                        .marked(collection.marks())
                        .marked(keyMarks);
            }
        } else if (collection.type() instanceof Type.TupleType(List<Type> types)) {
            size = types.size();
            if (at >= 0 && at < size) {
                return Value.unknown(types.get((int) at))
                        .marked(collection.marks())
                        .marked(keyMarks);
            }
        } else {
            return unknownElement(collection);
        }
        boolean shown = keyMarks.isEmpty() && collection.marks().isEmpty();
        return fail(range, INVALID_INDEX, "The collection has no element at this index.", () -> {
            if (!shown) {
                return "";
            }
            if (position.signum() < 0 || !position.isInteger()) {
                return "An index is a whole number, counted from 0.";
            }
            return size == 0 ? "It is empty." : "Its last index is " + (size - 1) + ".";
        });
    }

    private static Value unknownElement(Value collection) {
        boolean structural =
                collection.unmarked() instanceof TupleValue || collection.unmarked() instanceof ObjectValue;
        Value element = !structural && collection.type() instanceof Type.CollectionType type
                ? Value.unknown(type.element())
                : Value.UNKNOWN;
        return element.marked(collection.marks());
    }

    private Value missing(String summary, Value owner, Value key, SourceRange range) {
        return fail(range, summary, "", () -> {
            if (!(key instanceof StringValue(String name))) {
                return "The collection has no element with this key.";
            }
            Set<String> names = switch (owner) {
                case Mapping mapping -> mapping.entries().keySet();
                case UnknownValue(Type.ObjectType type, Refinement _) ->
                    type.attributes().keySet();
                default -> Set.of();
            };
            String lack = owner.unmarked() instanceof MapValue
                    ? "This map has no element with the key "
                    : "This object has no attribute named ";
            return lack + Values.describe(key) + "." + Suggestion.didYouMean(name, names);
        });
    }

    private Value fail(SourceRange range, String summary, String detail) {
        return evaluation.fail(new Problem.Found(range, summary, detail, null, whole, scope));
    }

    private Value fail(SourceRange range, String summary, String detail, Supplier<String> particulars) {
        return evaluation.fail(new Problem.Found(range, summary, detail, particulars, whole, scope));
    }
}
