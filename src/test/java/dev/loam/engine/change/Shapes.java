package dev.loam.engine.change;

import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.Schema.Flag;
import dev.loam.engine.schema.Schema.Nesting;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Literals;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One schema with every kind of nesting. Values for it may leave out what is empty. */
final class Shapes {
    private static final Schema ITEM = new Schema(
            Map.of(
                    "name", Schema.Attribute.of(Type.STRING, Flag.OPTIONAL),
                    "id", Schema.Attribute.of(Type.STRING, Flag.COMPUTED),
                    "size", Schema.Attribute.of(Type.NUMBER, Flag.OPTIONAL, Flag.COMPUTED)),
            Map.of());
    private static final Schema LOGIN = new Schema(
            Map.of(
                    "password", Schema.Attribute.of(Type.STRING, Flag.OPTIONAL, Flag.SENSITIVE),
                    "token", Schema.Attribute.of(Type.STRING, Flag.OPTIONAL, Flag.WRITE_ONLY)),
            Map.of());

    static final Schema SCHEMA = schema();

    private Shapes() {}

    private static Schema schema() {
        Map<String, Schema.Attribute> attributes = new HashMap<>(ITEM.attributes());
        attributes.putAll(LOGIN.attributes());
        attributes.put("tags", Schema.Attribute.of(Type.map(Type.STRING), Flag.OPTIONAL));
        attributes.put("extra", Schema.Attribute.of(Type.DYNAMIC, Flag.OPTIONAL));
        attributes.put(
                "auto",
                Schema.Attribute.of(
                        new Schema.Nested(ITEM, Nesting.SINGLE, 0, 0), Set.of(Flag.OPTIONAL, Flag.COMPUTED)));
        Map<String, Schema.Nested> blocks = new HashMap<>();
        blocks.put("login", new Schema.Nested(LOGIN, Nesting.LIST, 0, 0));
        for (Nesting nesting : Nesting.values()) {
            String name = nesting.name().toLowerCase(Locale.ROOT);
            blocks.put(name, new Schema.Nested(ITEM, nesting, 0, 0));
            if (nesting != Nesting.GROUP) {
                attributes.put(
                        name + "_of",
                        Schema.Attribute.of(new Schema.Nested(ITEM, nesting, 0, 0), Set.of(Flag.OPTIONAL)));
            }
        }
        return new Schema(attributes, blocks);
    }

    /** The inside of an object's braces, or "absent". */
    static Value value(String members) {
        if ("absent".equals(members)) {
            return Value.nullOf(SCHEMA.type());
        }
        Map<String, Value> all = new HashMap<>(((Mapping) SchemaValues.empty(SCHEMA)).entries());
        all.putAll(((Mapping) Literals.of("{" + Objects.toString(members, "") + "}")).entries());
        return Conversion.convert(Value.object(all), allOptional(SCHEMA.type()));
    }

    static ValuePath path(String text) {
        Expression.Traversal traversal = (Expression.Traversal) Hcl.parseExpression(new SourceFile("path", text));
        ValuePath path = ValuePath.ROOT.attribute(traversal.root());
        for (Expression.Step step : traversal.steps()) {
            path = switch (step) {
                case Expression.Step.Attribute attribute -> path.attribute(attribute.name());
                case Expression.Step.Key key -> path.index(key.key());
            };
        }
        return path;
    }

    private static Type allOptional(Type type) {
        return switch (type) {
            case Type.CollectionType collection -> collection.withElement(allOptional(collection.element()));
            case Type.ObjectType object -> {
                Map<String, Type> attributes = new HashMap<>();
                object.attributes().forEach((name, member) -> attributes.put(name, allOptional(member)));
                yield Type.object(attributes, attributes.keySet());
            }
            default -> type;
        };
    }
}
