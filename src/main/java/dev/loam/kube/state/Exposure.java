package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.ValuePath;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** Keeps what a state marks as sensitive out of ConfigMaps, which many can read. */
final class Exposure {
    private Exposure() {}

    static void check(State state, StateKind kind, Sealer sealer) {
        if (kind == StateKind.SECRET || sealer.encrypts()) {
            return;
        }
        Stream<String> outputs = state.outputs().entrySet().stream()
                .filter(output -> output.getValue().sensitive())
                .map(output -> "output." + output.getKey());
        Stream<String> objects = state.objects().entrySet().stream()
                .filter(object -> holdsSensitiveValue(object.getValue()))
                .map(object -> object.getKey().toString());
        Stream.concat(objects, outputs).findFirst().ifPresent(address -> {
            throw new StateException.Refused(
                    "A ConfigMap would reveal a sensitive value",
                    "%s holds one. Set spec.state.encryption, or keep the state in a Secret.".formatted(address));
        });
    }

    /** A provider's sensitive attribute is listed even when it is null. */
    private static boolean holdsSensitiveValue(StoredObject object) {
        if (object.sensitivePaths().isEmpty()) {
            return false;
        }
        JsonNode attributes = Json.parse(object.attributes().getBytes(StandardCharsets.UTF_8));
        return !object.sensitivePaths().stream().allMatch(path -> isNull(attributes, path));
    }

    private static boolean isNull(JsonNode attributes, ValuePath path) {
        JsonNode part = attributes;
        for (ValuePath.Step step : path.steps()) {
            if (part.isNull()) {
                break;
            }
            part = switch (step) {
                case ValuePath.Attribute(String name) -> part.path(name);
                case ValuePath.Index(StringValue(String key)) -> part.path(key);
                case ValuePath.Index(NumberValue index) ->
                    part.path((int) index.asLong().orElse(-1));
                case ValuePath.Index _ -> Json.MAPPER.missingNode();
            };
        }
        return part.isNull();
    }
}
