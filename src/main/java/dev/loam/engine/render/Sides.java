package dev.loam.engine.render;

import dev.loam.engine.plan.Action;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One place in a value, before and after a change. A Java null is a side that has no such place.
 *
 * @param forcing the paths from here that force a replacement
 */
record Sides(@Nullable Value before, @Nullable Value after, List<List<ValuePath.Step>> forcing) {
    /** For a place where a null means that nothing is there. */
    Sides withoutNulls() {
        return new Sides(
                before == null || before.isNull() ? null : before,
                after == null || after.isNull() ? null : after,
                forcing);
    }

    boolean isAbsent() {
        return before == null && after == null;
    }

    Stream<Value> present() {
        return Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after));
    }

    Value either() {
        return after != null ? after : Objects.requireNonNull(before);
    }

    Sides onlyBefore() {
        return new Sides(before, null, List.of());
    }

    Sides onlyAfter() {
        return new Sides(null, after, List.of());
    }

    SortedSet<String> keys() {
        SortedSet<String> keys = new TreeSet<>(Text.ORDER);
        present()
                .forEach(value -> keys.addAll(
                        value instanceof Mapping mapping ? mapping.entries().keySet() : Set.of()));
        return keys;
    }

    Sides member(String key) {
        return new Sides(
                before instanceof Mapping mapping ? mapping.entries().get(key) : null,
                after instanceof Mapping mapping ? mapping.entries().get(key) : null,
                below(List.of(new ValuePath.Attribute(key), new ValuePath.Index(Value.of(key)))));
    }

    List<Value> oldElements() {
        return before instanceof Sequence sequence ? sequence.elements() : List.of();
    }

    List<Value> newElements() {
        return after instanceof Sequence sequence ? sequence.elements() : List.of();
    }

    Sides element(Alignment.Pair pair) {
        Value old = pair.before() < 0 ? null : oldElements().get(pair.before());
        Value fresh = pair.after() < 0 ? null : newElements().get(pair.after());
        Value key = either() instanceof SetValue
                ? Objects.requireNonNullElse(fresh, Objects.requireNonNullElse(old, Value.NULL))
                : Value.of(pair.after() < 0 ? pair.before() : pair.after());
        return new Sides(old, fresh, below(List.of(new ValuePath.Index(key))));
    }

    private List<List<ValuePath.Step>> below(List<ValuePath.Step> spellings) {
        return forcing.stream()
                .filter(path -> !path.isEmpty() && spellings.contains(path.getFirst()))
                .map(path -> path.subList(1, path.size()))
                .toList();
    }

    Diff diff(boolean differs, Diff.Shape shape) {
        Action action =
                before == null ? Action.CREATE : after == null ? Action.DELETE : differs ? Action.UPDATE : Action.NO_OP;
        boolean opaque = shape instanceof Diff.Hidden || shape instanceof Diff.Unknown || shape instanceof Diff.Retyped;
        return new Diff(action, forcing.contains(List.of()) || (opaque && !forcing.isEmpty()), shape);
    }
}
