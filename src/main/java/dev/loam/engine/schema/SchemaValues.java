package dev.loam.engine.schema;

import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.List;

/** What a schema says about the values of its type. */
public final class SchemaValues {
    private SchemaValues() {}

    /** The value of a block with nothing written in it. */
    public static Value empty(Schema schema) {
        throw new UnsupportedOperationException();
    }

    /** Adds the sensitive mark wherever the schema asks for it, on nulls and unknowns too. */
    public static Value markSensitive(Schema schema, Value value) {
        throw new UnsupportedOperationException();
    }

    /** The paths in this value of the attributes that have the flag. */
    public static List<ValuePath> pathsWith(Schema schema, Value value, Schema.Flag flag) {
        throw new UnsupportedOperationException();
    }

    /** Nulls each write-only attribute, and drops its marks. */
    public static Value withoutWriteOnly(Schema schema, Value value) {
        throw new UnsupportedOperationException();
    }
}
