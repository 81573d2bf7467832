package dev.loam.engine.value;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An immutable value of the language. {@code equals} is structural and counts types, marks and unknowns; the
 * language's own {@code ==} is {@link Equality#equal}.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Nulls and unknowns are made only through this interface.
public sealed interface Value
        permits NullValue, UnknownValue, StringValue, NumberValue, BoolValue, Sequence, Mapping, MarkedValue {
    Value NULL = new NullValue(Type.DYNAMIC);
    Value UNKNOWN = new UnknownValue(Type.DYNAMIC, Refinement.NONE);

    Type type();

    /** False only for an unknown itself, marked or not; a known collection may hold unknowns. */
    default boolean isKnown() {
        return !(unmarked() instanceof UnknownValue);
    }

    default boolean isNull() {
        return unmarked() instanceof NullValue;
    }

    /** No unknown at any depth. Constant time. */
    default boolean isWhollyKnown() {
        return isKnown();
    }

    /** The marks on this value itself. */
    default Set<Mark> marks() {
        return Set.of();
    }

    /** The marks on it and on all that it holds. Constant time. */
    default Set<Mark> deepMarks() {
        return Set.of();
    }

    /** Without its own marks; what it holds keeps theirs. See {@link Marks} for the deep forms. */
    default Value unmarked() {
        return this;
    }

    default Value marked(Set<Mark> added) {
        return added.isEmpty() ? this : new MarkedValue(unmarked(), Marks.union(marks(), added));
    }

    default Value marked(Mark added) {
        return marked(Set.of(added));
    }

    /** Whether it, or any part of it, must not be shown to a person. */
    default boolean isHidden() {
        return !deepMarks().isEmpty();
    }

    static StringValue of(String text) {
        return new StringValue(text);
    }

    static BoolValue of(boolean truth) {
        return truth ? BoolValue.TRUE : BoolValue.FALSE;
    }

    static NumberValue of(long number) {
        return NumberValue.of(number);
    }

    static Value nullOf(Type type) {
        return new NullValue(type);
    }

    static UnknownValue unknown(Type type) {
        return new UnknownValue(type, Refinement.NONE);
    }

    /** @param element the type of every element, and of the list if there is none */
    static ListValue list(Type element, List<? extends Value> elements) {
        return new ListValue(element, List.copyOf(elements));
    }

    /** Sorts the elements, drops repeated known ones and lifts all their marks onto the set. */
    static Value set(Type element, Collection<? extends Value> elements) {
        return SetValue.of(element, elements);
    }

    static TupleValue tuple(List<? extends Value> elements) {
        return new TupleValue(List.copyOf(elements));
    }

    static MapValue map(Type element, Map<String, ? extends Value> entries) {
        return new MapValue(element, entries);
    }

    static ObjectValue object(Map<String, ? extends Value> attributes) {
        return new ObjectValue(attributes);
    }
}
