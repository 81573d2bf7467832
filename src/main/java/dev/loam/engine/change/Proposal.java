package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.HashMap;
import java.util.Map;

/** The proposed new state: the configuration, with the prior values of the computed attributes that it leaves null. */
public final class Proposal {
    private Proposal() {}

    public static Value of(Schema schema, Value prior, Value config) {
        if (config.isNull() || !config.isKnown()) {
            return prior;
        }
        return merge(schema, prior, withKnownElements(schema, config));
    }

    /** The value of a data source whose read must wait: every computed attribute that is not set is unknown. */
    public static Value ofDeferredRead(Schema schema, Value config) {
        return of(schema, Value.unknown(schema.type().withoutOptional()), config);
    }

    /**
     * Turns each block that is itself an unknown element of a collection into a known one with unknown arguments. Providers
     * never get the first shape from tofu, and merging it with a prior block would hide the change.
     */
    public static Value withKnownElements(Schema schema, Value config) {
        if (config.isWhollyKnown() || !(config instanceof Mapping object)) {
            return config;
        }
        return object.mapEntries((name, member) -> {
            Schema.Nested block = schema.blocks().get(name);
            if (block == null) {
                return member;
            }
            return SchemaValues.mapObjects(
                    block,
                    member,
                    element -> element.isKnown() || block.isSingular()
                            ? withKnownElements(block.schema(), element)
                            : unknownArguments(block.schema()));
        });
    }

    private static Value unknownArguments(Schema schema) {
        Map<String, Value> members = new HashMap<>();
        schema.type().attributes().forEach((name, declared) -> {
            Schema.Attribute attribute = schema.attributes().get(name);
            Type type = declared.withoutOptional();
            members.put(
                    name,
                    attribute != null && Parts.isComputedOnly(attribute) ? Value.nullOf(type) : Value.unknown(type));
        });
        return Value.object(members);
    }

    private static Value merge(Schema schema, Value prior, Value config) {
        if (config.isNull()) {
            return config;
        }
        Mapping object = config instanceof Mapping known ? known : spread(schema, config);
        return object.mapEntries((name, configured) -> {
            Schema.Attribute attribute = schema.attributes().get(name);
            if (attribute != null && attribute.is(Schema.Flag.COMPUTED) && configured.isNull()) {
                Value earlier = Parts.attribute(schema, prior, name);
                return attribute.is(Schema.Flag.OPTIONAL) && wasConfigured(attribute, earlier) ? configured : earlier;
            }
            return schema.nested(name)
                    .map(nested -> mergeNested(nested, Parts.attribute(schema, prior, name), configured))
                    .orElse(configured);
        });
    }

    private static Mapping spread(Schema schema, Value unknown) {
        Map<String, Value> members = new HashMap<>();
        schema.type().attributes().keySet().forEach(name -> members.put(name, Parts.attribute(schema, unknown, name)));
        return Value.object(members);
    }

    /** A member that the provider cannot compute shows that the value once came from the configuration. */
    private static boolean wasConfigured(Schema.Attribute attribute, Value prior) {
        if (attribute.nested().isEmpty()) {
            return false;
        }
        Schema.Nested nested = attribute.nested().get();
        for (Value element : Parts.objects(nested, prior)) {
            if (element instanceof Mapping object) {
                for (Map.Entry<String, Schema.Attribute> member :
                        nested.schema().attributes().entrySet()) {
                    Value value = object.get(member.getKey());
                    if (!value.isNull()
                            && (!member.getValue().is(Schema.Flag.COMPUTED)
                                    || wasConfigured(member.getValue(), value))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static Value mergeNested(Schema.Nested nested, Value prior, Value config) {
        if (!config.isKnown() || config.isNull()) {
            return config;
        }
        Schema schema = nested.schema();
        return switch (nested.nesting()) {
            case SINGLE, GROUP -> merge(schema, prior, config);
            case LIST, MAP ->
                Values.mapChildren(
                        config,
                        (step, element) -> Parts.child(prior, step)
                                .map(partner -> merge(schema, partner, element))
                                .orElse(element));
            case SET -> {
                SetPartners partners = new SetPartners(schema, Parts.elements(prior));
                yield Values.mapChildren(
                        config,
                        (_, element) -> merge(schema, partners.take(element).orElse(Value.NULL), element));
            }
        };
    }
}
