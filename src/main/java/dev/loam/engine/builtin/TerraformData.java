package dev.loam.engine.builtin;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.Schema.Attribute;
import dev.loam.engine.schema.Schema.Flag;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The {@code terraform_data} resource. */
final class TerraformData {
    private static final String ID = "id";
    private static final String INPUT = "input";
    private static final String OUTPUT = "output";
    private static final String TRIGGERS = "triggers_replace";

    static final ProviderSchema.ResourceType TYPE = new ProviderSchema.ResourceType(
            "terraform_data",
            0,
            new Schema(
                    Map.of(
                            ID, Attribute.of(Type.STRING, Flag.COMPUTED),
                            INPUT, Attribute.of(Type.DYNAMIC, Flag.OPTIONAL),
                            OUTPUT, Attribute.of(Type.DYNAMIC, Flag.COMPUTED),
                            TRIGGERS, Attribute.of(Type.DYNAMIC, Flag.OPTIONAL)),
                    Map.of()));

    private TerraformData() {}

    static Value of(Value id, Value triggers) {
        return Value.object(Map.of(ID, id, INPUT, Value.NULL, OUTPUT, Value.NULL, TRIGGERS, triggers));
    }

    static List<ProviderDiagnostic> validate(Mapping configuration) {
        return Stream.of(ID, OUTPUT)
                .filter(name -> !configuration.get(name).isNull())
                .map(name -> BuiltinCalls.error(name, "\"%s\" attribute is read-only".formatted(name), ""))
                .toList();
    }

    static Provider.Planned plan(Value prior, Value proposed) {
        if (!(proposed instanceof Mapping wanted)) {
            return new Provider.Planned(new Provider.Remote(proposed, Bytes.EMPTY), List.of(), false);
        }
        Map<String, Value> planned = new HashMap<>(wanted.entries());
        Value input = wanted.get(INPUT);
        boolean replace =
                prior instanceof Mapping before && !before.get(TRIGGERS).equals(wanted.get(TRIGGERS));
        if (replace || !(prior instanceof Mapping before)) {
            planned.put(ID, Value.unknown(Type.STRING).notNull());
            planned.put(OUTPUT, input.isNull() ? input : Value.unknown(input.type()));
        } else if (!before.get(INPUT).equals(input)) {
            planned.put(OUTPUT, Value.unknown(input.type()));
        }
        return new Provider.Planned(
                new Provider.Remote(Value.object(planned), Bytes.EMPTY),
                replace ? List.of(ValuePath.ROOT.attribute(TRIGGERS)) : List.of(),
                false);
    }

    static Value apply(Value planned) {
        if (!(planned instanceof Mapping object)) {
            return planned;
        }
        Map<String, Value> applied = new HashMap<>(object.entries());
        if (!object.get(OUTPUT).isKnown()) {
            applied.put(OUTPUT, object.get(INPUT));
        }
        if (!object.get(ID).isKnown()) {
            applied.put(ID, Value.of(UUID.randomUUID().toString()));
        }
        return Value.object(applied);
    }

    static Value move(String fromType, Provider.Stored stored) {
        if (!fromType.equals("null_resource")) {
            throw Diagnostic.error(
                            "unsupported move: %s -> terraform_data".formatted(fromType),
                            "Only a null_resource can become a terraform_data.")
                    .exception();
        }
        Type nullResource = Type.object(Map.of(ID, Type.STRING, "triggers", Type.map(Type.STRING)));
        if (!(ValueJson.decode(stored.json(), nullResource) instanceof Mapping old)) {
            throw new ValueException("an object is required");
        }
        return of(
                old.get(ID),
                old.get("triggers") instanceof Mapping triggers ? Value.object(triggers.entries()) : Value.NULL);
    }
}
