package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The way from a value to a part of it. */
public record ValuePath(List<Step> steps) {
    public static final ValuePath ROOT = new ValuePath(List.of());

    public sealed interface Step {}

    /** Into an object. */
    public record Attribute(String name) implements Step {}

    /** Into a map (a string), a list or tuple (a number), or a set (the element itself). */
    public record Index(Value key) implements Step {}

    public ValuePath then(Step step) {
        List<Step> longer = new ArrayList<>(steps);
        longer.add(step);
        return new ValuePath(List.copyOf(longer));
    }

    public ValuePath attribute(String name) {
        return then(new Attribute(name));
    }

    public ValuePath index(Value key) {
        return then(new Index(key));
    }

    /** The part, with the marks met on the way; empty if the value has no such part. An unknown has every part. */
    public Optional<Value> find(Value root) {
        throw new UnsupportedOperationException();
    }

    /** As in an expression: {@code .tags["a"]}. */
    @Override
    public String toString() {
        return "";
    }
}
