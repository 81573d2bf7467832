package dev.loam.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What tofu showed, with a placeholder for each value that is made afresh in every run. */
public final class Expectation {
    private static final String GENERATED = "(generated)";
    private static final Pattern FRESH = Pattern.compile(
            "20[2-9]\\d-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d{14,19}");

    private Expectation() {}

    /** Whatever differs between two runs of tofu is generated, and so are times and random ids. */
    public static JsonNode of(JsonNode first, JsonNode second) {
        if (first instanceof ObjectNode object && second.isObject()) {
            ObjectNode merged = object.objectNode();
            object.properties()
                    .forEach(field -> merged.set(field.getKey(), of(field.getValue(), second.path(field.getKey()))));
            return merged;
        }
        if (first instanceof ArrayNode array && second.size() == array.size()) {
            return array.arrayNode()
                    .addAll(IntStream.range(0, array.size())
                            .mapToObj(at -> of(array.get(at), second.path(at)))
                            .toList());
        }
        return first.equals(second)
                        && !(first.isTextual() && FRESH.matcher(first.asText()).matches())
                ? first
                : TextNode.valueOf(GENERATED);
    }

    public static List<String> differences(JsonNode expected, JsonNode actual) {
        List<String> found = new ArrayList<>();
        compare(expected, actual, "", found);
        return found;
    }

    private static void compare(JsonNode expected, JsonNode actual, String path, List<String> found) {
        if (expected.isObject() && actual.isObject()) {
            Stream.concat(expected.propertyStream(), actual.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .forEach(name -> compare(expected.path(name), actual.path(name), path + " / " + name, found));
        } else if (expected.isArray() && actual.isArray() && expected.size() == actual.size()) {
            IntStream.range(0, expected.size())
                    .forEach(at -> compare(expected.get(at), actual.get(at), path + "[" + at + "]", found));
        } else if (expected.asText().equals(GENERATED)
                ? actual.isMissingNode() || actual.isNull()
                : !expected.toString().equals(actual.toString())) {
            found.add("%s: tofu %.300s, loam %.300s".formatted(path, expected, actual));
        }
    }
}
