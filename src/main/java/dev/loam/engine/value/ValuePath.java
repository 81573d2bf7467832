package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The way from a value to a part of it. */
public record ValuePath(List<Step> steps) {
    public static final ValuePath ROOT = new ValuePath(List.of());

    public ValuePath {
        steps = List.copyOf(steps);
    }

    public sealed interface Step {
        /** The name as a string, or the index. When a path is followed, a name and a string index are the same. */
        Value key();
    }

    /** Into an object. */
    public record Attribute(String name) implements Step {
        @Override
        public Value key() {
            return Value.of(name);
        }
    }

    /** Into a map (a string), a list or tuple (a number), or a set (the element itself). */
    public record Index(Value key) implements Step {}

    public ValuePath then(Step step) {
        List<Step> longer = new ArrayList<>(steps);
        longer.add(step);
        return new ValuePath(longer);
    }

    public ValuePath attribute(String name) {
        return then(new Attribute(name));
    }

    public ValuePath index(Value key) {
        return then(new Index(key));
    }

    /** The part, with the marks met on the way; empty if the value has no such part. An unknown has every part. */
    public Optional<Value> find(Value root) {
        Optional<Value> found = Optional.of(root);
        for (Step step : steps) {
            found = found.flatMap(parent ->
                    child(parent.unmarked(), step.key().unmarked()).map(child -> child.marked(parent.marks())));
        }
        return found;
    }

    private static Optional<Value> child(Value parent, Value key) {
        return switch (parent) {
            case Mapping mapping
            when key instanceof StringValue(String name) ->
                Optional.ofNullable(mapping.entries().get(name));
            case SetValue set -> Optional.of(key).filter(set.elements()::contains);
            case Sequence sequence -> at(sequence.elements(), key);
            case UnknownValue unknown -> childType(unknown.type(), key).map(Value::unknown);
            default -> Optional.empty();
        };
    }

    private static Optional<Type> childType(Type parent, Value key) {
        return switch (parent) {
            case Type.Dynamic _ -> Optional.of(parent);
            case Type.SetType set -> Optional.of(set.element());
            case Type.ListType list when key instanceof NumberValue -> Optional.of(list.element());
            case Type.TupleType tuple -> at(tuple.elements(), key);
            default -> key instanceof StringValue(String name) ? TypeFit.attribute(parent, name) : Optional.empty();
        };
    }

    private static <T> Optional<T> at(List<T> members, Value key) {
        long position = key instanceof NumberValue number ? number.asLong().orElse(-1) : -1;
        return position >= 0 && position < members.size() ? Optional.of(members.get((int) position)) : Optional.empty();
    }

    /** As in an expression: {@code .tags["a"]}. A set's element, unless it is a string or number, shows as {@code [...]}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Step step : steps) {
            text.append(
                    switch (step) {
                        case Attribute(String name) -> "." + name;
                        case Index(StringValue(String key)) -> "[" + Text.quote(key) + "]";
                        case Index(NumberValue number) -> "[" + number + "]";
                        case Index _ -> "[...]";
                    });
        }
        return text.toString();
    }
}
