package dev.loam.engine.value;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.OptionalLong;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

final class MsgpackWriting {
    private static final MessagePack.PackerConfig CONFIG = new MessagePack.PackerConfig().withBufferSize(512);
    /** Readers refuse long refinements, and a shorter prefix or a missing bound is still true. */
    private static final int LONGEST_FACT = 256;

    private final MessageBufferPacker out = CONFIG.newBufferPacker();

    private MsgpackWriting() {}

    static byte[] encode(Value value, Type type) {
        MsgpackWriting writing = new MsgpackWriting();
        try {
            writing.write(value, type);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return writing.out.toByteArray();
    }

    private void write(Value value, Type declared) throws IOException {
        Type type = declared;
        if (declared instanceof Type.Dynamic && !(value.type() instanceof Type.Dynamic)) {
            type = value.type();
            byte[] json = ValueJson.encodeType(type).getBytes(StandardCharsets.UTF_8);
            out.packArrayHeader(2).packBinaryHeader(json.length).writePayload(json);
        }
        switch (value) {
            case MarkedValue _ ->
                throw new ValueException("a sensitive or ephemeral value cannot be sent with its marks");
            case UnknownValue unknown -> writeUnknown(unknown.refinement());
            case NullValue _ -> out.packNil();
            case BoolValue bool -> out.packBoolean(bool.isTrue());
            case StringValue(String text) -> writeString(text);
            case NumberValue number -> writeNumber(number);
            case Sequence sequence -> {
                out.packArrayHeader(sequence.elements().size());
                for (int position = 0; position < sequence.elements().size(); position++) {
                    write(sequence.elements().get(position), TypeFit.memberAt(type, position));
                }
            }
            case Mapping mapping -> {
                out.packMapHeader(mapping.entries().size());
                for (int position = 0; position < mapping.entries().size(); position++) {
                    writeString(mapping.sorted().nameAt(position));
                    write(mapping.sorted().values().get(position), TypeFit.memberAt(type, position));
                }
            }
        }
    }

    private void writeString(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.packRawStringHeader(bytes.length).writePayload(bytes);
    }

    private void writeNumber(NumberValue number) throws IOException {
        OptionalLong whole = number.asLong();
        if (whole.isPresent()) {
            out.packLong(whole.getAsLong());
        } else if (!number.isInteger()
                && NumberValue.ofDouble(number.toDouble()).compareTo(number) == 0) {
            out.packDouble(number.toDouble());
        } else {
            writeString(number.toString());
        }
    }

    private void writeUnknown(Refinement facts) throws IOException {
        MsgpackWriting entries = new MsgpackWriting();
        int count = facts.equals(Refinement.NONE) ? 0 : entries.writeFacts(facts);
        if (count == 0) {
            out.packExtensionTypeHeader((byte) 0, 1).writePayload(new byte[1]);
        } else {
            byte[] body = entries.out.toByteArray();
            // The header of so small a map takes one byte.
            out.packExtensionTypeHeader(ValueMsgpack.REFINED_UNKNOWN, body.length + 1)
                    .packMapHeader(count)
                    .writePayload(body);
        }
    }

    private int writeFacts(Refinement facts) throws IOException {
        int count = 0;
        if (facts.notNull()) {
            out.packInt(ValueMsgpack.NULLNESS).packBoolean(false);
            count++;
        }
        if (!facts.prefix().isEmpty()) {
            out.packInt(ValueMsgpack.PREFIX);
            writeString(shortened(facts.prefix()));
            count++;
        }
        count += writeBound(ValueMsgpack.LOWER_BOUND, facts.lower());
        count += writeBound(ValueMsgpack.UPPER_BOUND, facts.upper());
        if (facts.minLength() > 0) {
            out.packInt(ValueMsgpack.MIN_LENGTH).packInt(facts.minLength());
            count++;
        }
        if (facts.maxLength() < Integer.MAX_VALUE) {
            out.packInt(ValueMsgpack.MAX_LENGTH).packInt(facts.maxLength());
            count++;
        }
        return count;
    }

    private static String shortened(String prefix) {
        byte[] bytes = prefix.getBytes(StandardCharsets.UTF_8);
        if (bytes.length <= LONGEST_FACT) {
            return prefix;
        }
        int end = LONGEST_FACT - 1;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return Refinement.NONE
                .withPrefix(new String(bytes, 0, end, StandardCharsets.UTF_8))
                .prefix();
    }

    private int writeBound(int key, Optional<Refinement.Bound> bound) throws IOException {
        if (bound.isEmpty()
                || bound.get().value().isInfinite()
                || bound.get().value().toString().length() > LONGEST_FACT) {
            return 0;
        }
        out.packInt(key).packArrayHeader(2);
        writeNumber(bound.get().value());
        out.packBoolean(bound.get().inclusive());
        return 1;
    }
}
