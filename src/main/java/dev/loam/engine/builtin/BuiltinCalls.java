package dev.loam.engine.builtin;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.provider.StoredAttributes;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Routes the provider calls to the one resource type, the one data source and the functions. */
final class BuiltinCalls implements Provider {
    private final RemoteState remoteState;

    BuiltinCalls(RemoteState remoteState) {
        this.remoteState = remoteState;
    }

    static ProviderDiagnostic error(String attribute, String summary, String detail) {
        return new ProviderDiagnostic(Diagnostic.error(summary, detail), ValuePath.ROOT.attribute(attribute));
    }

    private static Reply<Value> attempt(ResourceType type, Supplier<Value> step) {
        List<Diagnostic> errors;
        try {
            return Reply.of(step.get());
        } catch (DiagnosticException failure) {
            errors = failure.diagnostics();
        } catch (ValueException misfit) {
            errors = List.of(Diagnostic.error(
                    "Invalid stored object",
                    "The state does not hold a valid %s: %s.".formatted(type.name(), misfit.describe())));
        }
        return new Reply<>(
                Value.nullOf(type.schema().type()),
                errors.stream()
                        .map(error -> new ProviderDiagnostic(error, ValuePath.ROOT))
                        .toList());
    }

    @Override
    public ProviderSchema schema() {
        return BuiltinProvider.SCHEMA;
    }

    @Override
    public List<ProviderDiagnostic> validateConfiguration(Value configuration) {
        return List.of();
    }

    @Override
    public List<ProviderDiagnostic> configure(Value configuration) {
        return List.of();
    }

    @Override
    public List<ProviderDiagnostic> validate(Resource.Mode mode, ResourceType type, Value configuration) {
        if (!(configuration instanceof Mapping arguments)) {
            return List.of();
        }
        return mode == Resource.Mode.MANAGED ? TerraformData.validate(arguments) : RemoteState.validate(arguments);
    }

    @Override
    public Reply<Value> upgrade(ResourceType type, Stored stored) {
        return attempt(
                type,
                () -> ValueJson.decode(
                        StoredAttributes.prepare(type, stored), type.schema().type()));
    }

    @Override
    public Reply<Remote> read(ResourceType type, Remote current, Value meta) {
        return Reply.of(new Remote(current.value(), Bytes.EMPTY));
    }

    @Override
    public Reply<Planned> plan(ResourceType type, Remote prior, Value proposed, Value configuration, Value meta) {
        return Reply.of(TerraformData.plan(prior.value(), proposed));
    }

    @Override
    public Reply<Applied> apply(ResourceType type, Value prior, Remote planned, Value configuration, Value meta) {
        return Reply.of(new Applied(new Remote(TerraformData.apply(planned.value()), Bytes.EMPTY), false, true));
    }

    @Override
    public Reply<List<Imported>> importById(ResourceType type, String id) {
        return Reply.of(List.of(
                new Imported(type.name(), new Remote(TerraformData.of(Value.of(id), Value.NULL), Bytes.EMPTY))));
    }

    @Override
    public Optional<Schema> identitySchema(ResourceType type) {
        return Optional.empty();
    }

    @Override
    public Reply<List<Imported>> importByIdentity(ResourceType type, Value identity) {
        return new Reply<>(
                List.of(), List.of(error("id", "Unsupported import", "A terraform_data is imported by its id.")));
    }

    @Override
    public Reply<Remote> move(ProviderSource from, String fromType, Stored stored, Bytes privateData, ResourceType to) {
        return attempt(to, () -> TerraformData.move(fromType, stored)).map(value -> new Remote(value, Bytes.EMPTY));
    }

    @Override
    public Reply<Value> readData(ResourceType type, Value configuration, Value meta) {
        List<ProviderDiagnostic> errors = validate(Resource.Mode.DATA, type, configuration);
        return errors.isEmpty()
                ? attempt(type, () -> remoteState.read((Mapping) configuration))
                : new Reply<>(Value.nullOf(type.schema().type()), errors);
    }

    @Override
    public Reply<Opened> open(ResourceType type, Value configuration) {
        throw noSuchEphemeral(type);
    }

    @Override
    public Reply<Opened> renew(ResourceType type, Bytes privateData) {
        throw noSuchEphemeral(type);
    }

    @Override
    public List<ProviderDiagnostic> closeEphemeral(ResourceType type, Bytes privateData) {
        throw noSuchEphemeral(type);
    }

    private static IllegalArgumentException noSuchEphemeral(ResourceType type) {
        return new IllegalArgumentException("The built-in provider has no ephemeral resource " + type.name());
    }

    @Override
    public Map<String, FunctionSignature> functions() {
        return BuiltinFunctions.SIGNATURES;
    }

    @Override
    public Value call(String name, FunctionSignature signature, List<Value> arguments) {
        return BuiltinFunctions.call(name, arguments.getFirst());
    }

    @Override
    public void stop() {}

    @Override
    public void close() {}
}
