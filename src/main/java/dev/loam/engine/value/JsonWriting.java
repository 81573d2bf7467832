package dev.loam.engine.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class JsonWriting {
    private static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .characterEscapes(new HtmlSafeEscapes())
            .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
            .build();

    private final JsonGenerator out;
    private final boolean wrapsDynamic;

    private interface Content {
        void writeTo(JsonGenerator out) throws IOException;
    }

    private JsonWriting(JsonGenerator out, boolean wrapsDynamic) {
        this.out = out;
        this.wrapsDynamic = wrapsDynamic;
    }

    static JsonGenerator generator(Writer out) throws IOException {
        return FACTORY.createGenerator(out);
    }

    static String value(Value value, Type type, boolean wrapsDynamic) {
        return text(out -> new JsonWriting(out, wrapsDynamic).write(value, type));
    }

    static String type(Type type) {
        return text(out -> writeType(out, type));
    }

    private static String text(Content content) {
        StringWriter text = new StringWriter() {
            @Override
            public void write(char[] characters, int offset, int length) {
                ValueLimits.checkStringLength((long) getBuffer().length() + length);
                super.write(characters, offset, length);
            }
        };
        try {
            JsonGenerator out = generator(text);
            content.writeTo(out);
            out.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return text.toString();
    }

    private void write(Value value, Type type) throws IOException {
        if (type instanceof Type.Dynamic && !(value.type() instanceof Type.Dynamic)) {
            writeWithOwnType(value);
            return;
        }
        switch (value) {
            case MarkedValue _ -> throw new ValueException("a sensitive or ephemeral value cannot be written as JSON");
            case UnknownValue _ -> throw new ValueException("an unknown value cannot be written as JSON");
            case NullValue _ -> out.writeNull();
            case BoolValue bool -> out.writeBoolean(bool.isTrue());
            case StringValue(String text) -> out.writeString(text);
            case NumberValue number
            when number.isInfinite() -> throw new ValueException("infinity cannot be written as JSON");
            // What tofu stores has been through msgpack, where a negative zero is the integer 0.
            case NumberValue number when wrapsDynamic && number.signum() == 0 -> out.writeNumber(0);
            case NumberValue number -> out.writeNumber(number.toString());
            case Sequence sequence -> {
                out.writeStartArray();
                for (int position = 0; position < sequence.elements().size(); position++) {
                    write(sequence.elements().get(position), TypeFit.memberAt(type, position));
                }
                out.writeEndArray();
            }
            case Mapping mapping -> {
                out.writeStartObject();
                for (int position = 0; position < mapping.entries().size(); position++) {
                    out.writeFieldName(mapping.sorted().nameAt(position));
                    write(mapping.sorted().values().get(position), TypeFit.memberAt(type, position));
                }
                out.writeEndObject();
            }
        }
    }

    private void writeWithOwnType(Value value) throws IOException {
        if (!wrapsDynamic) {
            write(value, value.type());
            return;
        }
        out.writeStartObject();
        out.writeFieldName("value");
        write(value, value.type());
        out.writeFieldName("type");
        writeType(out, value.type());
        out.writeEndObject();
    }

    private static void writeType(JsonGenerator out, Type type) throws IOException {
        if (type instanceof Type.Primitive || type instanceof Type.Dynamic) {
            out.writeString(type instanceof Type.Dynamic ? "dynamic" : type.describe());
            return;
        }
        out.writeStartArray();
        if (type instanceof Type.CollectionType collection) {
            out.writeString(type instanceof Type.ListType ? "list" : type instanceof Type.SetType ? "set" : "map");
            writeType(out, collection.element());
        } else if (type instanceof Type.ObjectType object) {
            writeObjectType(out, object);
        } else {
            out.writeString("tuple");
            out.writeStartArray();
            for (Type element : TypeFit.members(type)) {
                writeType(out, element);
            }
            out.writeEndArray();
        }
        out.writeEndArray();
    }

    private static void writeObjectType(JsonGenerator out, Type.ObjectType object) throws IOException {
        out.writeString("object");
        out.writeStartObject();
        for (Map.Entry<String, Type> attribute : object.attributes().entrySet()) {
            out.writeFieldName(attribute.getKey());
            writeType(out, attribute.getValue());
        }
        out.writeEndObject();
        if (!object.optional().isEmpty()) {
            String[] names = object.optional().stream().sorted(Text.ORDER).toArray(String[]::new);
            out.writeArray(names, 0, names.length);
        }
    }

    private static final class HtmlSafeEscapes extends CharacterEscapes {
        private final int[] codes = standardAsciiEscapesForJSON();

        HtmlSafeEscapes() {
            codes['<'] = ESCAPE_STANDARD;
            codes['>'] = ESCAPE_STANDARD;
            codes['&'] = ESCAPE_STANDARD;
        }

        @Override
        public int[] getEscapeCodesForAscii() {
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return character == 0x2028 || character == 0x2029
                    ? new SerializedString("\\u" + Integer.toHexString(character))
                    : null;
        }
    }
}
