package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How the conditions of one variable, output, resource or check block came out.
 *
 * @param reached whether the walk found out which instances the block has
 */
public record CheckResult(Vertex block, boolean reached, List<Checked> objects) {
    /** From best to worst. A whole has the worst status of its parts. */
    public enum Status {
        PASS,
        UNKNOWN,
        FAIL,
        ERROR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param messages of the conditions that failed, except those that are hidden or unknown */
    public record Checked(
            String address, ModuleInstance module, InstanceKey key, Status status, List<String> messages) {}

    public Status status() {
        return reached
                ? objects.stream()
                        .map(Checked::status)
                        .max(Comparator.naturalOrder())
                        .orElse(Status.PASS)
                : Status.UNKNOWN;
    }

    /** The same blocks, with nothing known about them. */
    public static List<CheckResult> unreached(List<CheckResult> results) {
        return results.stream()
                .map(result -> new CheckResult(result.block(), false, List.of()))
                .toList();
    }

    /** The state's {@code check_results}. */
    public static String encode(List<CheckResult> results) {
        return ValueJson.encodeUntyped(
                orNull(results.stream().map(CheckResult::stored).toList()));
    }

    private Value stored() {
        String kind = switch (block) {
            case Vertex.OfVariable _ -> "var";
            case Vertex.OfOutput _ -> "output";
            case Vertex.OfCheck _ -> "check";
            default -> "resource";
        };
        return Value.object(Map.of(
                "object_kind", Value.of(kind),
                "config_addr", Value.of(block.describe()),
                "status", Value.of(status().toString()),
                "objects", orNull(objects.stream().map(CheckResult::stored).toList())));
    }

    private static Value stored(Checked object) {
        Map<String, Value> fields = new HashMap<>();
        fields.put("object_addr", Value.of(object.address()));
        fields.put("status", Value.of(object.status().toString()));
        if (!object.messages().isEmpty()) {
            fields.put(
                    "failure_messages",
                    Value.tuple(object.messages().stream().map(Value::of).toList()));
        }
        return Value.object(fields);
    }

    private static Value orNull(List<Value> elements) {
        return elements.isEmpty() ? Value.NULL : Value.tuple(elements);
    }
}
