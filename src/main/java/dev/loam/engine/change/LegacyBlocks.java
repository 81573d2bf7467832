package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives nested blocks the shapes that a configuration has, where the older provider SDK answers with null or unknown. */
public final class LegacyBlocks {
    private LegacyBlocks() {}

    public static Value normalize(Schema schema, Value value) {
        if (schema.blocks().isEmpty() || !(value instanceof Mapping object)) {
            return value;
        }
        return object.mapEntries((name, member) -> {
            Schema.Nested block = schema.blocks().get(name);
            if (block == null
                    || block.nesting() == Schema.Nesting.MAP
                    || block.schema().type().hasDynamic()) {
                return member;
            }
            if (!member.isKnown()) {
                return placeholder(block);
            }
            return member.isNull()
                    ? SchemaValues.empty(block)
                    : SchemaValues.mapObjects(block, member, element -> normalize(block.schema(), element));
        });
    }

    private static Value placeholder(Schema.Nested block) {
        Map<String, Value> members = new HashMap<>();
        block.schema()
                .attributes()
                .forEach((name, attribute) ->
                        members.put(name, Value.unknown(attribute.type().withoutOptional())));
        block.schema().blocks().forEach((name, inner) -> members.put(name, placeholder(inner)));
        Value object = Value.object(members);
        return switch (block.nesting()) {
            case SINGLE, GROUP -> object;
            case LIST -> Value.list(object.type(), List.of(object));
            case SET -> Value.set(object.type(), List.of(object));
            case MAP -> SchemaValues.empty(block);
        };
    }
}
