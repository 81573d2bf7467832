package dev.loam.engine.plugin;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.plugin.wire.Wire;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValueMsgpack;
import dev.loam.engine.value.ValuePath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The small parts of requests and replies, to and from the engine's types. */
final class Messages {
    static final Wire.ClientAbilities ABILITIES =
            Wire.ClientAbilities.newBuilder().setWriteOnly(true).build();

    private static final int WARNING = 2;

    private Messages() {}

    static Wire.Encoded encode(Value value, Type type) {
        return Wire.Encoded.newBuilder()
                .setMsgpack(UnsafeByteOperations.unsafeWrap(ValueMsgpack.encode(value, type)))
                .build();
    }

    /** Throws {@link ValueException} for a value that does not have the type. */
    static Value decode(Wire.Encoded encoded, Type type) {
        if (!encoded.getMsgpack().isEmpty()) {
            return ValueMsgpack.decode(encoded.getMsgpack().toByteArray(), type);
        }
        return encoded.getJson().isEmpty()
                ? Value.nullOf(type)
                : ValueJson.decode(encoded.getJson().toStringUtf8(), type);
    }

    static ByteString encode(Bytes bytes) {
        return UnsafeByteOperations.unsafeWrap(bytes.toArray());
    }

    static Bytes decode(ByteString bytes) {
        return Bytes.of(bytes.toByteArray());
    }

    static Wire.StoredForm stored(String json, Map<String, String> flat) {
        Wire.StoredForm.Builder form = Wire.StoredForm.newBuilder().setJson(ByteString.copyFromUtf8(json));
        flat.forEach((name, text) ->
                form.addFlat(Wire.Entry.newBuilder().setName(name).setContent(ByteString.copyFromUtf8(text))));
        return form.build();
    }

    static Optional<Instant> instant(boolean present, Wire.Moment moment) {
        return present
                ? Optional.of(Instant.ofEpochSecond(Math.clamp(moment.getSeconds(), 0, 1L << 38), moment.getNanos()))
                : Optional.empty();
    }

    static List<ProviderDiagnostic> complaints(List<Wire.Complaint> complaints) {
        return complaints.isEmpty()
                ? List.of()
                : complaints.stream().map(Messages::complaint).toList();
    }

    private static ProviderDiagnostic complaint(Wire.Complaint complaint) {
        Diagnostic error = Diagnostic.error(complaint.getSummary(), complaint.getDetail());
        return new ProviderDiagnostic(
                complaint.getSeverity() == WARNING ? error.asWarning() : error, path(complaint.getPath()));
    }

    static ValuePath path(Wire.Route route) {
        List<ValuePath.Step> steps = new ArrayList<>();
        for (Wire.Route.Step step : route.getStepsList()) {
            if (step.hasAttribute()) {
                steps.add(new ValuePath.Attribute(step.getAttribute()));
            } else if (step.hasKey() || step.hasIndex()) {
                steps.add(new ValuePath.Index(step.hasKey() ? Value.of(step.getKey()) : Value.of(step.getIndex())));
            }
        }
        return new ValuePath(List.copyOf(steps));
    }
}
