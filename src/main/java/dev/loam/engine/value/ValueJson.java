package dev.loam.engine.value;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** Values and types in the JSON of state files and plans. Values must be unmarked. Throws {@link ValueException}. */
public final class ValueJson {
    private ValueJson() {}

    /** Where the type says dynamic, the value is wrapped with its own type. */
    public static String encode(Value value, Type type) {
        throw new UnsupportedOperationException();
    }

    public static void write(JsonGenerator out, Value value, Type type) throws IOException {
        throw new UnsupportedOperationException();
    }

    public static Value decode(String json, Type type) {
        throw new UnsupportedOperationException();
    }

    /** Any JSON, as objects and tuples. */
    public static Value decodeUntyped(String json) {
        throw new UnsupportedOperationException();
    }

    public static String encodeType(Type type) {
        throw new UnsupportedOperationException();
    }

    public static Type decodeType(String json) {
        throw new UnsupportedOperationException();
    }
}
