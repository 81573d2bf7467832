package dev.loam.engine.state;

import com.fasterxml.jackson.core.JsonParser;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The field {@code sensitive_attributes}. */
final class SensitivePaths {
    private SensitivePaths() {}

    static Set<ValuePath> decode(String json) {
        try (JsonParser parser = RawJson.FACTORY.createParser(json)) {
            parser.nextToken();
            FieldReader in = new FieldReader(parser);
            return Set.copyOf(in.array(() -> new ValuePath(List.copyOf(in.array(() -> readStep(in))))));
        } catch (IOException | ValueException | DiagnosticException _) {
            throw StateFormat.invalid("An object's \"sensitive_attributes\" is not a list of paths.");
        }
    }

    static String encode(Set<ValuePath> paths) {
        return paths.stream()
                .map(path ->
                        path.steps().stream().map(SensitivePaths::encode).collect(Collectors.joining(",", "[", "]")))
                .sorted()
                .collect(Collectors.joining(",", "[", "]"));
    }

    private static ValuePath.Step readStep(FieldReader in) throws IOException {
        Map<String, String> fields = new HashMap<>();
        in.object(name -> fields.put(name, name.equals("value") && !in.isString() ? in.raw() : in.string()));
        String value = fields.getOrDefault("value", "");
        return switch (fields.getOrDefault("type", "")) {
            case "get_attr" -> new ValuePath.Attribute(value);
            case "index" -> new ValuePath.Index(ValueJson.decode(value, Type.DYNAMIC));
            default -> throw in.mustBe("a step");
        };
    }

    private static String encode(ValuePath.Step step) {
        return switch (step) {
            case ValuePath.Attribute(String name) -> "{\"type\":\"get_attr\",\"value\":" + RawJson.quote(name) + "}";
            case ValuePath.Index(Value key) ->
                "{\"type\":\"index\",\"value\":" + ValueJson.encode(key, Type.DYNAMIC) + "}";
        };
    }
}
