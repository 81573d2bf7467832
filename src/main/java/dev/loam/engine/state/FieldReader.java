package dev.loam.engine.state;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the value at a parser as the type that its field must have. As in tofu, null stands for the empty value. */
final class FieldReader {
    interface Fields {
        void read(String name) throws IOException;
    }

    interface Element<T> {
        T read() throws IOException;
    }

    private final JsonParser in;

    FieldReader(JsonParser in) {
        this.in = in;
    }

    boolean isNull() {
        return in.hasToken(JsonToken.VALUE_NULL);
    }

    boolean isNumber() {
        return in.hasToken(JsonToken.VALUE_NUMBER_INT);
    }

    boolean isString() {
        return in.hasToken(JsonToken.VALUE_STRING);
    }

    void object(Fields fields) throws IOException {
        if (has(JsonToken.START_OBJECT, "an object")) {
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                fields.read(name);
            }
        }
    }

    <T> List<T> array(Element<T> element) throws IOException {
        List<T> elements = new ArrayList<>();
        if (has(JsonToken.START_ARRAY, "an array")) {
            while (in.nextToken() != JsonToken.END_ARRAY) {
                elements.add(element.read());
            }
        }
        return elements;
    }

    String string() throws IOException {
        return has(JsonToken.VALUE_STRING, "a string") ? in.getText() : "";
    }

    boolean bool() {
        return !in.hasToken(JsonToken.VALUE_FALSE) && has(JsonToken.VALUE_TRUE, "true or false");
    }

    long wholeNumber(long largest) throws IOException {
        String expected = "a whole number from 0 to " + largest;
        if (!has(JsonToken.VALUE_NUMBER_INT, expected)) {
            return 0;
        }
        if (in.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                || in.getLongValue() < 0
                || in.getLongValue() > largest) {
            throw mustBe(expected);
        }
        return in.getLongValue();
    }

    String raw() throws IOException {
        return RawJson.copy(in);
    }

    void skip() throws IOException {
        in.skipChildren();
    }

    boolean hasMore() throws IOException {
        return in.nextToken() != null;
    }

    DiagnosticException mustBe(String expected) {
        String place = in.getParsingContext().pathAsPointer().toString();
        return StateFormat.invalid(
                "%s must be %s.".formatted(place.isEmpty() ? "The whole" : "The value at " + place, expected));
    }

    private boolean has(JsonToken token, String expected) {
        if (!in.hasToken(token) && !isNull()) {
            throw mustBe(expected);
        }
        return !isNull();
    }
}
