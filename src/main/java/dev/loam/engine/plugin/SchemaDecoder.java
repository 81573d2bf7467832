package dev.loam.engine.plugin;

import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.plugin.wire.Wire;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.Schema.Flag;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Turns the protocol's schemas into the engine's. */
final class SchemaDecoder {
    private static final int WRITE_ONLY_FIELD_IN_5 = 10;

    private SchemaDecoder() {}

    static Schema block(Wire.Block block) throws IOException {
        Map<String, Schema.Nested> blocks = new HashMap<>();
        for (Wire.InnerBlock inner : block.getBlocksList()) {
            blocks.put(
                    inner.getName(),
                    new Schema.Nested(
                            block(inner.getBlock()),
                            nesting(inner.getNesting()),
                            Math.clamp(inner.getMinItems(), 0, Integer.MAX_VALUE),
                            Math.clamp(inner.getMaxItems(), 0, Integer.MAX_VALUE)));
        }
        return new Schema(attributes(block.getAttributesList()), blocks);
    }

    static Schema identity(Wire.IdentityShape shape) throws IOException {
        Map<String, Schema.Attribute> attributes = new HashMap<>();
        for (Wire.IdentityShape.Part part : shape.getPartsList()) {
            attributes.put(
                    part.getName(),
                    Schema.Attribute.of(
                            type(part.getTypeJson()), part.getIsRequired() ? Flag.REQUIRED : Flag.OPTIONAL));
        }
        return new Schema(attributes, Map.of());
    }

    static Map<String, FunctionSignature> functions(List<Wire.Entry> entries) throws IOException {
        Map<String, FunctionSignature> functions = new TreeMap<>();
        for (Wire.Entry entry : entries) {
            Wire.Signature signature = Wire.Signature.parseFrom(entry.getContent());
            List<FunctionSignature.Parameter> parameters = new ArrayList<>();
            for (Wire.Signature.Parameter parameter : signature.getParametersList()) {
                parameters.add(parameter(parameter));
            }
            functions.put(
                    entry.getName(),
                    new FunctionSignature(
                            List.copyOf(parameters),
                            signature.hasVariadic()
                                    ? Optional.of(parameter(signature.getVariadic()))
                                    : Optional.empty(),
                            type(signature.getResult().getTypeJson())));
        }
        return Collections.unmodifiableMap(functions);
    }

    private static FunctionSignature.Parameter parameter(Wire.Signature.Parameter parameter) throws IOException {
        return new FunctionSignature.Parameter(
                parameter.getName(),
                type(parameter.getTypeJson()),
                parameter.getAllowsNull(),
                parameter.getAllowsUnknown());
    }

    private static Map<String, Schema.Attribute> attributes(List<Wire.Attribute> declared) throws IOException {
        Map<String, Schema.Attribute> attributes = new HashMap<>();
        for (Wire.Attribute attribute : declared) {
            Wire.Attribute.Members members = attribute.getMembers();
            attributes.put(
                    attribute.getName(),
                    attribute.hasMembers()
                            ? Schema.Attribute.of(
                                    new Schema.Nested(
                                            new Schema(attributes(members.getAttributesList()), Map.of()),
                                            nesting(members.getNesting()),
                                            0,
                                            0),
                                    flags(attribute))
                            : new Schema.Attribute(type(attribute.getTypeJson()), Optional.empty(), flags(attribute)));
        }
        return attributes;
    }

    private static Set<Flag> flags(Wire.Attribute attribute) {
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        for (Flag flag : Flag.values()) {
            boolean isSet = switch (flag) {
                case REQUIRED -> attribute.getIsRequired();
                case OPTIONAL -> attribute.getIsOptional();
                case COMPUTED -> attribute.getIsComputed();
                case SENSITIVE -> attribute.getIsSensitive();
                case DEPRECATED -> attribute.getIsDeprecated();
                case WRITE_ONLY ->
                    attribute.getIsWriteOnly()
                            || attribute
                                    .getUnknownFields()
                                    .getField(WRITE_ONLY_FIELD_IN_5)
                                    .getVarintList()
                                    .contains(1L);
            };
            if (isSet) {
                flags.add(flag);
            }
        }
        return Collections.unmodifiableSet(flags);
    }

    private static Schema.Nesting nesting(int number) throws IOException {
        return switch (number) {
            case 1 -> Schema.Nesting.SINGLE;
            case 2 -> Schema.Nesting.LIST;
            case 3 -> Schema.Nesting.SET;
            case 4 -> Schema.Nesting.MAP;
            case 5 -> Schema.Nesting.GROUP;
            default -> throw new IOException("there is no nesting mode " + number);
        };
    }

    private static Type type(String json) throws IOException {
        try {
            return ValueJson.decodeType(json);
        } catch (ValueException malformed) {
            throw new IOException(malformed.describe(), malformed);
        }
    }
}
