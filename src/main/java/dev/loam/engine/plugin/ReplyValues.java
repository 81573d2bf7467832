package dev.loam.engine.plugin;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.plugin.wire.Wire;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValuePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the objects in one provider's replies, and holds them to their schema. */
final class ReplyValues {
    private final ProviderSource source;
    private final Map<Schema, Boolean> hasWriteOnly = new ConcurrentHashMap<>();

    ReplyValues(ProviderSource source) {
        this.source = source;
    }

    /** An object of the wrong type gives a null and an error. */
    Reply<Value> read(Call call, ResourceType type, Wire.Encoded encoded, List<Wire.Complaint> given) {
        List<ProviderDiagnostic> complaints = new ArrayList<>(Messages.complaints(given));
        Schema schema = type.schema();
        Value value;
        try {
            value = Messages.decode(encoded, schema.type());
        } catch (ValueException misfit) {
            complaints.add(
                    bug(call, type, "a value that does not fit its schema: " + misfit.describe(), misfit.path()));
            return new Reply<>(Value.nullOf(schema.type()), List.copyOf(complaints));
        }
        if (call != Call.OPEN
                && !value.isNull()
                && hasWriteOnly.computeIfAbsent(schema, ReplyValues::declaresWriteOnly)) {
            for (ValuePath path : SchemaValues.pathsWith(schema, value, Schema.Flag.WRITE_ONLY)) {
                // An import may guess at one, and the read that follows decides.
                if (call != Call.IMPORT
                        && path.find(value).filter(found -> !found.isNull()).isPresent()) {
                    complaints.add(bug(
                            call,
                            type,
                            "an actual value for the write-only attribute %s, while it is meant to be null"
                                    .formatted(path),
                            path));
                }
            }
            value = SchemaValues.withoutWriteOnly(schema, value);
        }
        return new Reply<>(value, List.copyOf(complaints));
    }

    private ProviderDiagnostic bug(Call call, ResourceType type, String what, ValuePath path) {
        String summary = switch (call) {
            case PLAN -> "Provider produced invalid plan";
            default -> "Provider produced invalid object";
        };
        return new ProviderDiagnostic(
                Diagnostic.error(
                        summary,
                        "Provider \"%s\" answered the %s call for %s with %s.\n\nThis is a bug in the provider, which should be reported in the provider's own issue tracker."
                                .formatted(source, call, type.name(), what)),
                path);
    }

    private static boolean declaresWriteOnly(Schema schema) {
        return schema.attributes().values().stream()
                        .anyMatch(attribute -> attribute.is(Schema.Flag.WRITE_ONLY)
                                || attribute
                                        .nested()
                                        .filter(nested -> declaresWriteOnly(nested.schema()))
                                        .isPresent())
                || schema.blocks().values().stream().anyMatch(block -> declaresWriteOnly(block.schema()));
    }
}
