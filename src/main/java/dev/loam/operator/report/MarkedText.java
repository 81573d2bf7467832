package dev.loam.operator.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Draws the text that must be hidden out of values and stored objects. */
public final class MarkedText {
    private static final ObjectMapper JSON = new ObjectMapper();

    private MarkedText() {}

    /** The strings within the marked parts of a value. */
    public static List<String> of(Value value) {
        List<String> found = new ArrayList<>();
        collect(value, false, found);
        return found;
    }

    /** The strings at an object's sensitive paths. */
    public static List<String> of(StoredObject object) {
        List<String> found = new ArrayList<>();
        if (!object.sensitivePaths().isEmpty() && !object.attributes().isEmpty()) {
            JsonNode attributes = parse(object.attributes());
            object.sensitivePaths().forEach(path -> collect(follow(attributes, path), found));
        }
        return found;
    }

    private static void collect(Value value, boolean underMark, List<String> found) {
        if (!underMark && !value.isHidden()) {
            return;
        }
        boolean marked = underMark || !value.marks().isEmpty();
        switch (value.unmarked()) {
            case StringValue(String text) -> found.add(text);
            case NumberValue number -> found.add(number.toString());
            case Sequence sequence -> sequence.elements().forEach(element -> collect(element, marked, found));
            case Mapping mapping -> mapping.entries().values().forEach(entry -> collect(entry, marked, found));
            default -> {}
        }
    }

    private static void collect(JsonNode node, List<String> found) {
        if (node.isTextual() || node.isNumber()) {
            found.add(node.asText());
        }
        node.forEach(child -> collect(child, found));
    }

    private static JsonNode follow(JsonNode root, ValuePath path) {
        JsonNode node = root;
        for (ValuePath.Step step : path.steps()) {
            // An attribute of any type is stored wrapped, with its type beside it.
            node = node.size() == 2 && node.has("type") && node.path("value").isContainerNode()
                    ? node.path("value")
                    : node;
            node = switch (step) {
                case ValuePath.Attribute(String name) -> node.path(name);
                case ValuePath.Index(StringValue(String key)) -> node.isObject() ? node.path(key) : node;
                case ValuePath.Index(NumberValue index) ->
                    node.path((int) index.asLong().orElse(-1));
                case ValuePath.Index _ -> node;
            };
        }
        return node.size() == 2 && node.has("type") && node.has("value") ? node.path("value") : node;
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
