package dev.loam.engine.value;

import java.io.IOException;
import org.msgpack.core.MessagePackException;

/** Values as providers exchange them. Values must be unmarked. Throws {@link ValueException}. */
public final class ValueMsgpack {
    static final byte REFINED_UNKNOWN = 12;
    static final int NULLNESS = 1;
    static final int PREFIX = 2;
    static final int LOWER_BOUND = 3;
    static final int UPPER_BOUND = 4;
    static final int MIN_LENGTH = 5;
    static final int MAX_LENGTH = 6;

    static {
        // The library's default buffers use sun.misc.Unsafe, for which the JDK prints a warning.
        System.setProperty("msgpack.universal-buffer", "true");
    }

    private ValueMsgpack() {}

    public static byte[] encode(Value value, Type type) {
        return MsgpackWriting.encode(Conversion.conforming(value, type), type);
    }

    public static Value decode(byte[] bytes, Type type) {
        try {
            return new MsgpackReading(bytes).value(type.withoutOptional());
        } catch (IOException | MessagePackException _) {
            throw new ValueException("the bytes are not MessagePack for " + type.describeOne());
        }
    }
}
