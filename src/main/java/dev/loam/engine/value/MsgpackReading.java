package dev.loam.engine.value;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.msgpack.core.ExtensionTypeHeader;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessageTypeException;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.ValueType;

final class MsgpackReading {
    private final MessageUnpacker in;
    private final int length;
    private int depth;

    MsgpackReading(byte[] bytes) {
        this.in = MessagePack.newDefaultUnpacker(bytes);
        this.length = bytes.length;
    }

    Value value(Type type) throws IOException {
        MessageFormat format = in.getNextFormat();
        if (format.getValueType() == ValueType.EXTENSION) {
            return unknown(type);
        }
        if (in.tryUnpackNil()) {
            return Value.nullOf(type);
        }
        ValueLimits.checkDepth(depth++ / 2);
        try {
            return switch (type) {
                case Type.Primitive primitive ->
                    switch (primitive) {
                        case STRING -> Value.of(string());
                        case NUMBER -> number();
                        case BOOL -> Value.of(in.unpackBoolean());
                    };
                case Type.Dynamic _ -> wrapped();
                case Type.ListType(Type element) ->
                    Members.of(element, elements(type)).toList();
                case Type.SetType(Type element) ->
                    Members.of(element, elements(type)).toSet();
                case Type.TupleType _ -> Value.tuple(elements(type));
                case Type.MapType(Type element) -> map(element);
                case Type.ObjectType object -> object(object);
            };
        } catch (MessageTypeException _) {
            throw new ValueException(type.describeOne() + " is required");
        } finally {
            depth--;
        }
    }

    private String string() throws IOException {
        return new String(payload(in.unpackRawStringHeader()), StandardCharsets.UTF_8);
    }

    private byte[] payload(int size) throws IOException {
        if (size > length) {
            throw new ValueException("the value is cut short");
        }
        return in.readPayload(size);
    }

    private NumberValue number() throws IOException {
        MessageFormat format = in.getNextFormat();
        return switch (format.getValueType()) {
            case INTEGER ->
                format == MessageFormat.UINT64
                        ? NumberValue.of(in.unpackBigInteger())
                        : NumberValue.of(in.unpackLong());
            case FLOAT -> NumberValue.ofDouble(in.unpackDouble());
            default -> NumberValue.parse(string());
        };
    }

    private Value wrapped() throws IOException {
        if (in.unpackArrayHeader() != 2) {
            throw new ValueException("a type and a value are required");
        }
        return value(ValueJson.decodeType(string()).withoutOptional());
    }

    private List<Value> elements(Type type) throws IOException {
        int count = in.unpackArrayHeader();
        if (type instanceof Type.TupleType tuple && tuple.elements().size() != count) {
            throw new ValueException("a tuple of length " + tuple.elements().size() + " is required");
        }
        ValueLimits.checkElements(count);
        List<Value> elements = new ArrayList<>();
        for (int position = 0; position < count; position++) {
            try {
                elements.add(value(TypeFit.memberAt(type, position)));
            } catch (ValueException failure) {
                throw failure.under(new ValuePath.Index(Value.of(position)));
            }
        }
        return elements;
    }

    private Value map(Type element) throws IOException {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (int remaining = in.unpackMapHeader(); remaining > 0; remaining--) {
            entries.put(string(), value(element));
        }
        NameMap<Value> sorted = NameMap.of(entries);
        return Members.of(element, sorted.values()).toMap(sorted);
    }

    private Value object(Type.ObjectType type) throws IOException {
        NameMap<Type> declared = type.sorted();
        Value[] attributes = new Value[declared.size()];
        int count = in.unpackMapHeader();
        for (int read = 0; read < count; read++) {
            String name = string();
            int position = read < attributes.length && declared.nameAt(read).equals(name)
                    ? read
                    : declared.positionOf(Text.normalize(name));
            if (position < 0) {
                throw new ValueException("attribute " + Text.quote(name) + " is not expected");
            }
            try {
                attributes[position] = value(declared.values().get(position));
            } catch (ValueException failure) {
                throw failure.under(new ValuePath.Attribute(name));
            }
        }
        for (int position = 0; position < attributes.length; position++) {
            if (attributes[position] == null) {
                throw new ValueException("attribute " + Text.quote(declared.nameAt(position)) + " is required");
            }
        }
        return ObjectValue.shaped(type, List.of(attributes));
    }

    private Value unknown(Type type) throws IOException {
        ExtensionTypeHeader header = in.unpackExtensionTypeHeader();
        byte[] body = payload(header.getLength());
        return header.getType() == ValueMsgpack.REFINED_UNKNOWN && body.length > 1
                ? new MsgpackReading(body).refined(type)
                : Value.unknown(type);
    }

    /** Facts that are not known here, or that do not suit the type, are passed over. */
    private Value refined(Type type) throws IOException {
        Refinement facts = Refinement.NONE;
        for (int remaining = in.unpackMapHeader(); remaining > 0; remaining--) {
            long key = in.unpackLong();
            if (key == ValueMsgpack.NULLNESS) {
                if (in.unpackBoolean()) {
                    return Value.nullOf(type);
                }
                facts = facts.withNotNull();
            } else if (key == ValueMsgpack.PREFIX && type.equals(Type.STRING)) {
                facts = facts.withWholePrefix(Text.normalize(string()));
            } else if (key == ValueMsgpack.LOWER_BOUND && type.equals(Type.NUMBER)) {
                facts = facts.withBounds(bound(), facts.upper());
            } else if (key == ValueMsgpack.UPPER_BOUND && type.equals(Type.NUMBER)) {
                facts = facts.withBounds(facts.lower(), bound());
            } else if (key == ValueMsgpack.MIN_LENGTH && type instanceof Type.CollectionType) {
                facts = facts.withLength(lengthBound(), facts.maxLength());
            } else if (key == ValueMsgpack.MAX_LENGTH && type instanceof Type.CollectionType) {
                facts = facts.withLength(facts.minLength(), lengthBound());
            } else {
                in.skipValue();
            }
        }
        return Value.unknown(type).refined(facts);
    }

    private int lengthBound() throws IOException {
        return Math.clamp(in.unpackLong(), 0, Integer.MAX_VALUE);
    }

    private Optional<Refinement.Bound> bound() throws IOException {
        if (in.unpackArrayHeader() != 2) {
            throw new ValueException("the bound of an unknown number is malformed");
        }
        return Optional.of(new Refinement.Bound(number(), in.unpackBoolean()));
    }
}
