package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

public final class Conversion {
    private Conversion() {}

    /** Keeps marks and unknowns. Throws {@link ValueException}. */
    public static Value convert(Value value, Type target) {
        if (target instanceof Type.Dynamic || value.type().equals(target)) {
            return value;
        }
        return switch (value) {
            case MarkedValue marked -> convertMarked(marked, target);
            case NullValue _ -> Value.nullOf(resolve(value.type(), target));
            case UnknownValue unknown -> convertUnknown(unknown, resolve(value.type(), target));
            case StringValue(String text) when target.equals(Type.NUMBER) -> NumberValue.parse(text);
            case StringValue(String text) when target.equals(Type.BOOL) -> toBool(text);
            case NumberValue number when target.equals(Type.STRING) -> Value.of(number.toString());
            case BoolValue bool when target.equals(Type.STRING) -> Value.of(String.valueOf(bool.isTrue()));
            case TupleValue tuple when target instanceof Type.TupleType wanted -> toTuple(tuple, wanted);
            case Sequence sequence when target instanceof Type.ListType wanted -> toList(sequence, wanted);
            case Sequence sequence
            when target instanceof Type.SetType wanted ->
                toMembers(sequence, sequence.elements(), wanted).toSet();
            case Mapping mapping
            when target instanceof Type.MapType wanted ->
                toMembers(mapping, mapping.sorted().values(), wanted).toMap(mapping.sorted());
            case Mapping mapping when target instanceof Type.ObjectType wanted -> toObject(mapping, wanted);
            default -> throw mismatch(value.type(), target);
        };
    }

    /** Whether a value of this type is acceptable, unconverted, where the constraint stands. */
    public static boolean conforms(Type type, Type constraint) {
        return TypeFit.matches(type, constraint, false);
    }

    /** The value itself if it conforms, as the encodings want it. */
    static Value conforming(Value value, Type constraint) {
        return conforms(value.type(), constraint) ? value : convert(value, constraint);
    }

    private static Value convertMarked(MarkedValue marked, Type target) {
        try {
            return convert(marked.unmarked(), target).marked(marked.marks());
        } catch (ValueException failure) {
            // The keys of a hidden map are hidden too. Attribute names come from the target type.
            List<ValuePath.Step> shown = failure.path().steps().stream()
                    .takeWhile(step -> !(step instanceof ValuePath.Index(StringValue _)))
                    .toList();
            throw failure.at(new ValuePath(shown));
        }
    }

    private static Type resolve(Type from, Type target) {
        if (!TypeFit.converts(from, target)) {
            throw mismatch(from, target);
        }
        return TypeFit.resolve(from, target);
    }

    private static Value convertUnknown(UnknownValue unknown, Type type) {
        Refinement given = unknown.refinement();
        Refinement facts = given.notNull() ? Refinement.NONE.withNotNull() : Refinement.NONE;
        if (type instanceof Type.CollectionType && !(unknown.type() instanceof Type.Dynamic)) {
            boolean fixed = !(unknown.type() instanceof Type.CollectionType);
            int least = fixed ? TypeFit.members(unknown.type()).size() : given.minLength();
            facts = facts.withLength(
                    type instanceof Type.SetType ? Math.min(least, 1) : least, fixed ? least : given.maxLength());
        }
        return Value.unknown(type).refined(facts);
    }

    private static Value toBool(String text) {
        return switch (text) {
            case "true", "1" -> BoolValue.TRUE;
            case "false", "0" -> BoolValue.FALSE;
            default ->
                throw new ValueException(
                        text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
                                ? "a bool is required; write it in lower case"
                                : "a bool is required");
        };
    }

    private static Value toTuple(TupleValue tuple, Type.TupleType target) {
        if (tuple.elements().size() != target.elements().size()) {
            throw new ValueException("a tuple of length " + target.elements().size() + " is required");
        }
        List<Value> converted = new ArrayList<>();
        for (int position = 0; position < tuple.elements().size(); position++) {
            converted.add(convertMember(
                    tuple, tuple.elements(), position, target.elements().get(position)));
        }
        return Value.tuple(converted);
    }

    private static Value toList(Sequence sequence, Type.ListType target) {
        if (sequence instanceof SetValue set && !set.hasKnownLength()) {
            return Value.unknown(resolve(set.type(), target));
        }
        return toMembers(sequence, sequence.elements(), target).toList();
    }

    private static Members toMembers(Value source, List<Value> members, Type.CollectionType target) {
        Type element = target.element();
        if (source.type() instanceof Type.CollectionType given) {
            if (members.isEmpty()) {
                if (!TypeFit.converts(given, target)) {
                    throw mismatch(given, target);
                }
                return Members.of(element instanceof Type.Dynamic ? given.element() : element, members);
            }
        } else {
            element = TypeFit.elementFor(TypeFit.members(source.type()), target).orElseThrow(Members::differ);
        }
        List<Value> converted = convertMembers(source, members, element);
        // Dynamic parts of the element type may have come out differently for each member.
        boolean unifies = target instanceof Type.MapType
                ? !(element instanceof Type.TupleType)
                : target instanceof Type.ListType && source instanceof TupleValue;
        if (unifies && !converted.isEmpty() && element.hasDynamic() && !(element instanceof Type.Dynamic)) {
            Type common = Unification.unify(MemberTypes.ofValues(converted)).orElseThrow(Members::differ);
            converted = convertMembers(source, converted, common);
        }
        return Members.of(element, converted);
    }

    private static List<Value> convertMembers(Value source, List<Value> members, Type element) {
        List<Value> converted = new ArrayList<>(members.size());
        for (int position = 0; position < members.size(); position++) {
            converted.add(convertMember(source, members, position, element));
        }
        return converted;
    }

    private static Value convertMember(Value source, List<Value> members, int position, Type target) {
        try {
            return convert(members.get(position), target);
        } catch (ValueException failure) {
            Value key = source instanceof Mapping mapping
                    ? Value.of(mapping.sorted().nameAt(position))
                    : Value.of(position);
            throw failure.under(new ValuePath.Index(key));
        }
    }

    private static Value toObject(Mapping mapping, Type.ObjectType target) {
        List<Value> attributes = new ArrayList<>(target.attributes().size());
        List<String> missing = new ArrayList<>();
        target.attributes().forEach((name, type) -> {
            Value given = mapping.entries().get(name);
            if (given != null) {
                try {
                    attributes.add(convert(given, type));
                } catch (ValueException failure) {
                    throw failure.under(new ValuePath.Attribute(name));
                }
            } else if (target.optional().contains(name)) {
                attributes.add(Value.nullOf(type.withoutOptional()));
            } else {
                missing.add(Text.quote(name));
            }
        });
        if (!missing.isEmpty()) {
            throw new ValueException(
                    missing.size() == 1
                            ? "attribute " + missing.getFirst() + " is required"
                            : "attributes " + String.join(", ", missing) + " are required");
        }
        return ObjectValue.shaped(target, attributes);
    }

    private static ValueException mismatch(Type from, Type to) {
        if (from instanceof Type.ObjectType given && to instanceof Type.ObjectType wanted) {
            for (Map.Entry<String, Type> attribute : wanted.attributes().entrySet()) {
                String name = attribute.getKey();
                Type type = given.attributes().get(name);
                if (type == null && !wanted.optional().contains(name)) {
                    return new ValueException("attribute " + Text.quote(name) + " is required");
                }
                if (type != null && !TypeFit.converts(type, attribute.getValue())) {
                    return mismatch(type, attribute.getValue()).under(new ValuePath.Attribute(name));
                }
            }
        }
        if (from instanceof Type.CollectionType given
                && to instanceof Type.CollectionType wanted
                && TypeFit.isKeyed(from) == TypeFit.isKeyed(to)) {
            return new ValueException("the elements do not fit: "
                    + mismatch(given.element(), wanted.element()).describe());
        }
        return new ValueException(
                from.describe().equals(to.describe())
                        ? to.describeOne() + " with other members is required"
                        : to.describeOne() + " is required, not " + from.describeOne());
    }
}
