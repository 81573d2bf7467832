package dev.loam.engine.value;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;

/** Values and types in the JSON of state files and plans. Values must be unmarked. Throws {@link ValueException}. */
public final class ValueJson {
    private ValueJson() {}

    /** Where the type says dynamic, the value is wrapped with its own type. */
    public static String encode(Value value, Type type) {
        return JsonWriting.value(Conversion.conforming(value, type), type, true);
    }

    /** Without any type wrapper, as {@code jsonencode} gives it. */
    public static String encodeUntyped(Value value) {
        return JsonWriting.value(value, value.type(), false);
    }

    /** A generator that escapes strings as tofu does. */
    public static JsonGenerator generator(Writer out) throws IOException {
        return JsonWriting.generator(out);
    }

    public static Value decode(String json, Type type) {
        return JsonReading.read(json, 0, reading -> reading.value(type.withoutOptional()));
    }

    /** Any JSON, as objects and tuples. */
    public static Value decodeUntyped(String json) {
        return JsonReading.read(json, 0, JsonReading::untyped);
    }

    public static String encodeType(Type type) {
        return JsonWriting.type(type);
    }

    public static Type decodeType(String json) {
        return JsonReading.read(json, 0, JsonReading::type);
    }
}
