package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** Walks over whole values. */
public final class Values {
    private static final int LONGEST_SHOWN = 80;

    private Values() {}

    /** Rebuilds from the leaves up. The function sees each part with its own marks. */
    public static Value transform(Value value, BiFunction<ValuePath, Value, Value> change) {
        return transform(ValuePath.ROOT, value, change);
    }

    private static Value transform(ValuePath path, Value value, BiFunction<ValuePath, Value, Value> change) {
        return change.apply(path, mapChildren(value, (step, child) -> transform(path.then(step), child, change)));
    }

    /** Changes each direct member of a known collection, and keeps the value's own marks. Any other value stays as it is. */
    public static Value mapChildren(Value value, BiFunction<ValuePath.Step, Value, Value> change) {
        return switch (value) {
            case MarkedValue marked -> mapChildren(marked.unmarked(), change).marked(marked.marks());
            case ObjectValue object ->
                object.mapEntries((name, child) -> change.apply(new ValuePath.Attribute(name), child));
            case MapValue map ->
                map.mapEntries((key, child) -> change.apply(new ValuePath.Index(Value.of(key)), child));
            case SetValue set -> set.mapElements(child -> change.apply(new ValuePath.Index(child), child));
            case Sequence sequence -> {
                List<Value> changed = new ArrayList<>(sequence.elements().size());
                for (Value child : sequence.elements()) {
                    changed.add(change.apply(new ValuePath.Index(Value.of(changed.size())), child));
                }
                yield Members.areSame(sequence.elements(), changed) ? sequence : sequence.withElements(changed);
            }
            case NullValue _, UnknownValue _, StringValue _, NumberValue _, BoolValue _ -> value;
        };
    }

    /** Visits each direct member of a known collection, without the collection's own marks. */
    public static void forEachChild(Value value, BiConsumer<ValuePath.Step, Value> visit) {
        mapChildren(value.unmarked(), (step, child) -> {
            visit.accept(step, child);
            return child;
        });
    }

    public static Value unknownAsNull(Value value) {
        if (value.isWhollyKnown()) {
            return value;
        }
        return value.isKnown()
                ? mapChildren(value, (_, child) -> unknownAsNull(child))
                : Value.nullOf(value.type()).marked(value.marks());
    }

    public static Value ephemeralAsNull(Value value) {
        if (!value.deepMarks().contains(Mark.EPHEMERAL)) {
            return value;
        }
        return value.marks().contains(Mark.EPHEMERAL)
                ? Marks.remove(
                        (value.isKnown() ? Value.nullOf(value.type()) : Value.unknown(value.type()))
                                .marked(value.marks()),
                        Mark.EPHEMERAL)
                : mapChildren(value, (_, child) -> ephemeralAsNull(child));
    }

    /** The length of a string-free collection; unknown, with bounds, where unknowns leave it open. Keeps the value's own marks. */
    public static Value length(Value collection) {
        return switch (collection) {
            case MarkedValue marked -> length(marked.unmarked()).marked(marked.marks());
            case SetValue set
            when !set.hasKnownLength() -> between(1, set.elements().size());
            case Sequence sequence -> Value.of(sequence.elements().size());
            case Mapping mapping -> Value.of(mapping.entries().size());
            case UnknownValue(Type.TupleType tuple, Refinement _) ->
                Value.of(tuple.elements().size());
            case UnknownValue(Type.ObjectType object, Refinement _) ->
                Value.of(object.attributes().size());
            case UnknownValue(Type type, Refinement facts)
            when !(type instanceof Type.Primitive) -> between(facts.minLength(), facts.maxLength());
            default -> throw new ValueException("a collection is required");
        };
    }

    private static Value between(int least, int most) {
        return Value.unknown(Type.NUMBER)
                .refined(Refinement.NONE
                        .withNotNull()
                        .withBounds(
                                Optional.of(new Refinement.Bound(Value.of(least), true)),
                                Optional.of(new Refinement.Bound(
                                        Value.of(most == Integer.MAX_VALUE ? Long.MAX_VALUE : most), true))));
    }

    /** For messages: a short literal, or a phrase such as "a list of string with 3 elements". Never a hidden value. */
    public static String describe(Value value) {
        return switch (value) {
            case MarkedValue marked ->
                marked.marks().equals(Set.of(Mark.EPHEMERAL)) ? "an ephemeral value" : "a sensitive value";
            case NullValue _ -> "null";
            case UnknownValue(Type.Dynamic _, Refinement _) -> "known only after apply";
            case UnknownValue unknown -> unknown.type().describeOne() + ", known only after apply";
            case BoolValue bool -> String.valueOf(bool.isTrue());
            case NumberValue number -> shorten(number.toString());
            case StringValue(String text) -> Text.quote(shorten(text));
            case Sequence sequence -> counted(value, sequence.elements().size(), "element");
            case Mapping mapping ->
                counted(value, mapping.entries().size(), value instanceof ObjectValue ? "attribute" : "element");
        };
    }

    private static String counted(Value value, int count, String noun) {
        return value.type().describeOne() + " with " + (count == 0 ? "no" : count) + " " + noun
                + (count == 1 ? "" : "s");
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_SHOWN
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_SHOWN)) + "...";
    }
}
