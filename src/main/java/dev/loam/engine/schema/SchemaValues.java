package dev.loam.engine.schema;

import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** What a schema says about the values of its type. */
public final class SchemaValues {
    private SchemaValues() {}

    /** The value of a block with nothing written in it. */
    public static Value empty(Schema schema) {
        Map<String, Value> members = new HashMap<>();
        schema.attributes()
                .forEach((name, attribute) ->
                        members.put(name, Value.nullOf(attribute.type().withoutOptional())));
        schema.blocks().forEach((name, block) -> members.put(name, empty(block)));
        return Value.object(members);
    }

    /** The value of a nested block type of which no block is written. */
    public static Value empty(Schema.Nested block) {
        Type element = block.schema().type().withoutOptional();
        return switch (block.nesting()) {
            case SINGLE -> Value.nullOf(element);
            case GROUP -> empty(block.schema());
            case LIST -> element.hasDynamic() ? Value.tuple(List.of()) : Value.list(element, List.of());
            case SET -> Value.set(element, List.of());
            case MAP -> element.hasDynamic() ? Value.object(Map.of()) : Value.map(element, Map.of());
        };
    }

    /** Adds the sensitive mark wherever the schema asks for it, on nulls and unknowns too. */
    public static Value markSensitive(Schema schema, Value value) {
        return mapAttributes(schema, value, Schema.Flag.SENSITIVE, (_, member) -> member.marked(Mark.SENSITIVE));
    }

    /** Nulls each write-only attribute, and drops its marks. */
    public static Value withoutWriteOnly(Schema schema, Value value) {
        return mapAttributes(
                schema,
                value,
                Schema.Flag.WRITE_ONLY,
                (attribute, _) -> Value.nullOf(attribute.type().withoutOptional()));
    }

    /** Changes the value of each attribute that has the flag, inner ones first. */
    public static Value mapAttributes(
            Schema schema, Value value, Schema.Flag flag, BiFunction<Schema.Attribute, Value, Value> change) {
        if (!schema.has(flag) || !(value.unmarked() instanceof Mapping object)) {
            return value;
        }
        return object.mapEntries((name, member) -> {
                    Value inner = schema.nested(name)
                            .filter(nested -> nested.schema().has(flag))
                            .map(nested -> mapObjects(
                                    nested, member, element -> mapAttributes(nested.schema(), element, flag, change)))
                            .orElse(member);
                    Schema.Attribute attribute = schema.attributes().get(name);
                    return attribute != null && attribute.is(flag) ? change.apply(attribute, inner) : inner;
                })
                .marked(value.marks());
    }

    /** Changes the one object, or each of the collection, that a nested block type or nested attribute holds. */
    public static Value mapObjects(Schema.Nested nested, Value value, UnaryOperator<Value> change) {
        return nested.isSingular()
                ? change.apply(value)
                : Values.mapChildren(value, (_, element) -> change.apply(element));
    }

    /** The paths in this value of the attributes that have the flag. */
    public static List<ValuePath> pathsWith(Schema schema, Value value, Schema.Flag flag) {
        List<ValuePath> found = new ArrayList<>();
        collect(schema, value, flag, ValuePath.ROOT, found);
        return found;
    }

    private static void collect(Schema schema, Value value, Schema.Flag flag, ValuePath path, List<ValuePath> found) {
        if (!schema.has(flag) || !(value.unmarked() instanceof Mapping object)) {
            return;
        }
        object.entries().forEach((name, member) -> {
            Schema.Attribute attribute = schema.attributes().get(name);
            if (attribute != null && attribute.is(flag)) {
                found.add(path.attribute(name));
            }
            schema.nested(name).filter(nested -> nested.schema().has(flag)).ifPresent(nested -> {
                ValuePath inner = path.attribute(name);
                if (nested.isSingular()) {
                    collect(nested.schema(), member, flag, inner, found);
                } else {
                    Values.forEachChild(
                            member,
                            (step, element) -> collect(nested.schema(), element, flag, inner.then(step), found));
                }
            });
        });
    }
}
