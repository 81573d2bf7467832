package dev.loam.engine.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each method starts on the first token of what it reads and ends on the last. */
final class JsonReading {
    private static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final String json;
    private final JsonParser in;
    private int depth;

    interface Reader<T> {
        T read(JsonReading reading) throws IOException;
    }

    private JsonReading(String json, JsonParser in, int depth) {
        this.json = json;
        this.in = in;
        this.depth = depth;
    }

    static <T> T read(String json, int depth, Reader<T> reader) {
        try (JsonParser in = FACTORY.createParser(json)) {
            if (in.nextToken() == null) {
                throw new ValueException("the JSON text is empty");
            }
            T result = reader.read(new JsonReading(json, in, depth));
            if (in.nextToken() != null) {
                throw new ValueException("more follows the JSON value" + place(in.currentTokenLocation()));
            }
            return result;
        } catch (JsonProcessingException failure) {
            // The parser's own message quotes the text, which may be a secret.
            throw new ValueException("the text is not valid JSON" + place(failure.getLocation()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String place(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    Value untyped() throws IOException {
        if (in.hasToken(JsonToken.START_ARRAY)) {
            return Value.tuple(elements(JsonReading::untyped));
        }
        if (!in.hasToken(JsonToken.START_OBJECT)) {
            return scalar();
        }
        Map<String, Value> attributes = new LinkedHashMap<>();
        ValueLimits.checkDepth(++depth);
        while (nextField()) {
            String name = name();
            Value value = untyped();
            Value earlier = attributes.put(name, value);
            if (earlier != null && !earlier.type().equals(value.type())) {
                throw new ValueException("an object has the same key twice, with values of different types"
                        + place(in.currentTokenLocation()));
            }
        }
        depth--;
        return Value.object(attributes);
    }

    private Value scalar() throws IOException {
        return switch (in.currentToken()) {
            case VALUE_STRING -> Value.of(wellFormed(in.getText()));
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> NumberValue.parse(in.getText());
            case VALUE_TRUE -> BoolValue.TRUE;
            case VALUE_FALSE -> BoolValue.FALSE;
            default -> Value.NULL;
        };
    }

    Value value(Type type) throws IOException {
        if (in.hasToken(JsonToken.VALUE_NULL)) {
            return Value.nullOf(type);
        }
        boolean keyed = TypeFit.isKeyed(type) || type instanceof Type.Dynamic;
        if (type instanceof Type.Primitive
                ? in.currentToken().isStructStart()
                : !in.hasToken(keyed ? JsonToken.START_OBJECT : JsonToken.START_ARRAY)) {
            throw type instanceof Type.Dynamic
                    ? malformedWrapper()
                    : new ValueException(type.describeOne() + " is required");
        }
        return switch (type) {
            case Type.Primitive _ ->
                type.equals(Type.STRING) ? Value.of(wellFormed(in.getText())) : Conversion.convert(scalar(), type);
            case Type.Dynamic _ -> wrapped();
            case Type.ListType(Type element) ->
                Members.of(element, elements(_ -> value(element))).toList();
            case Type.SetType(Type element) ->
                Members.of(element, elements(_ -> value(element))).toSet();
            case Type.MapType(Type element) -> {
                NameMap<Value> entries = NameMap.of(fields(_ -> value(element)));
                yield Members.of(element, entries.values()).toMap(entries);
            }
            case Type.TupleType tuple -> tuple(tuple);
            case Type.ObjectType object -> object(object);
        };
    }

    private Value tuple(Type.TupleType type) throws IOException {
        Iterator<Type> remaining = type.elements().iterator();
        List<Value> elements = elements(_ -> remaining.hasNext() ? value(remaining.next()) : untyped());
        if (elements.size() != type.elements().size()) {
            throw new ValueException("a tuple of length " + type.elements().size() + " is required");
        }
        return Value.tuple(elements);
    }

    /** An attribute that is left out is null. */
    private Value object(Type.ObjectType type) throws IOException {
        List<Value> attributes = new ArrayList<>(type.members().size());
        type.members().forEach(member -> attributes.add(Value.nullOf(member)));
        ValueLimits.checkDepth(++depth);
        while (nextField()) {
            String name = name();
            int position = type.sorted().positionOf(name);
            if (position < 0) {
                throw new ValueException("attribute " + Text.quote(name) + " is not expected");
            }
            try {
                attributes.set(position, value(type.members().get(position)));
            } catch (ValueException failure) {
                throw failure.under(new ValuePath.Attribute(name));
            }
        }
        depth--;
        return ObjectValue.shaped(type, attributes);
    }

    /** The value comes before its type, so its text is set aside and read afterwards. */
    private Value wrapped() throws IOException {
        String text = null;
        Type type = null;
        while (nextField()) {
            switch (name()) {
                case "type" -> type = type().withoutOptional();
                case "value" -> text = rawText();
                default -> throw malformedWrapper();
            }
        }
        if (text == null || type == null || (type instanceof Type.Dynamic && !text.equals("null"))) {
            throw malformedWrapper();
        }
        Type declared = type;
        return read(text, depth, reading -> reading.value(declared));
    }

    private String rawText() throws IOException {
        if (in.currentToken().isScalarValue() && !in.hasToken(JsonToken.VALUE_STRING)) {
            return in.getText();
        }
        int start = (int) in.currentTokenLocation().getCharOffset();
        in.skipChildren().finishToken();
        return json.substring(start, (int) in.currentLocation().getCharOffset());
    }

    private static ValueException malformedWrapper() {
        return new ValueException("an object with just a \"value\" and its \"type\" is required");
    }

    Type type() throws IOException {
        if (in.hasToken(JsonToken.VALUE_STRING)) {
            return switch (in.getText()) {
                case "string" -> Type.STRING;
                case "number" -> Type.NUMBER;
                case "bool" -> Type.BOOL;
                case "dynamic" -> Type.DYNAMIC;
                default -> throw malformedType();
            };
        }
        if (!in.hasToken(JsonToken.START_ARRAY) || in.nextToken() != JsonToken.VALUE_STRING) {
            throw malformedType();
        }
        String kind = in.getText();
        JsonToken argument = in.nextToken();
        Type type = switch (kind) {
            case "list" -> Type.list(type());
            case "set" -> Type.set(type());
            case "map" -> Type.map(type());
            case String _
            when kind.equals("tuple") && argument == JsonToken.START_ARRAY -> Type.tuple(elements(JsonReading::type));
            case String _
            when kind.equals("object") && argument == JsonToken.START_OBJECT -> Type.object(fields(JsonReading::type));
            default -> throw malformedType();
        };
        if (in.nextToken() == JsonToken.START_ARRAY && type instanceof Type.ObjectType object) {
            type = Type.object(object.attributes(), Set.copyOf(elements(_ -> in.getText())));
            in.nextToken();
        }
        if (!in.hasToken(JsonToken.END_ARRAY)) {
            throw malformedType();
        }
        return type;
    }

    private static ValueException malformedType() {
        return new ValueException("the JSON does not describe a type");
    }

    private <T> List<T> elements(Reader<T> reader) throws IOException {
        List<T> elements = new ArrayList<>();
        ValueLimits.checkDepth(++depth);
        while (in.nextToken() != JsonToken.END_ARRAY) {
            elements.add(reader.read(this));
            ValueLimits.checkElements(elements.size());
        }
        depth--;
        return elements;
    }

    private <T> Map<String, T> fields(Reader<T> reader) throws IOException {
        Map<String, T> fields = new LinkedHashMap<>();
        ValueLimits.checkDepth(++depth);
        while (nextField()) {
            fields.put(name(), reader.read(this));
        }
        depth--;
        return fields;
    }

    /** Moves to the first token of the next field's value. */
    private boolean nextField() throws IOException {
        return in.nextValue() != JsonToken.END_OBJECT;
    }

    private String name() throws IOException {
        return Text.normalize(wellFormed(in.currentName()));
    }

    /** JSON can escape half of a surrogate pair, which no UTF-8 string can hold. */
    private static String wellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                int[] points = text.codePoints()
                        .map(point -> Character.getType(point) == Character.SURROGATE ? 0xFFFD : point)
                        .toArray();
                return new String(points, 0, points.length);
            }
        }
        return text;
    }
}
