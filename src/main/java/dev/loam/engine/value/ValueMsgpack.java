package dev.loam.engine.value;

/** Values as providers exchange them. Values must be unmarked. Throws {@link ValueException}. */
public final class ValueMsgpack {
    private ValueMsgpack() {}

    public static byte[] encode(Value value, Type type) {
        throw new UnsupportedOperationException();
    }

    public static Value decode(byte[] bytes, Type type) {
        throw new UnsupportedOperationException();
    }
}
