package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Reads parts of values that may be null or unknown as a whole. */
final class Parts {
    private Parts() {}

    /** Null for a null object, and unknown for an unknown one. */
    static Value attribute(Schema schema, Value object, String name) {
        if (object instanceof Mapping known) {
            return known.get(name);
        }
        Type type = Objects.requireNonNull(schema.type().attributes().get(name)).withoutOptional();
        return object.isKnown() ? Value.nullOf(type) : Value.unknown(type);
    }

    static Optional<Value> child(Value collection, ValuePath.Step step) {
        return new ValuePath(List.of(step)).find(collection);
    }

    static Collection<Value> elements(Value collection) {
        return switch (collection) {
            case Sequence sequence -> sequence.elements();
            case Mapping mapping -> mapping.entries().values();
            default -> List.of();
        };
    }

    /** The objects that a nested block type or nested attribute holds. */
    static Collection<Value> objects(Schema.Nested nested, Value value) {
        return nested.isSingular() ? List.of(value) : elements(value);
    }

    static boolean isComputedOnly(Schema.Attribute attribute) {
        return attribute.is(Schema.Flag.COMPUTED) && !attribute.is(Schema.Flag.OPTIONAL);
    }

    static boolean holdsSensitive(Schema.Attribute attribute) {
        return attribute.is(Schema.Flag.SENSITIVE)
                || attribute
                        .nested()
                        .filter(nested -> nested.schema().has(Schema.Flag.SENSITIVE))
                        .isPresent();
    }

    static String problem(ValuePath path, String text) {
        return (path.steps().isEmpty() ? "the object" : path.toString()) + ": " + text;
    }
}
