package dev.loam.engine.provider;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One running provider, configured once at most. Values carry no marks, in either direction. Calls block, may run side by
 * side, and report every failure in their reply. {@code meta} is the module's {@code provider_meta}, or a null.
 */
public interface Provider extends AutoCloseable {
    /** An object and the provider's private note on it. The value is null where there is no object. */
    record Remote(Value value, Bytes privateData) {}

    /** @param legacy whether the provider's type system is too loose for the checks on its answers */
    record Planned(Remote object, List<ValuePath> requiresReplace, boolean legacy) {}

    /** @param answered false if no answer came, so that the change may or may not have happened */
    record Applied(Remote object, boolean legacy, boolean answered) {}

    record Imported(String type, Remote object) {}

    record Opened(Remote object, Optional<Instant> renewAt) {}

    /** Stored attributes, under a schema version that may be older than the provider's. */
    record Stored(long schemaVersion, String json, Map<String, String> flat) {}

    ProviderSchema schema();

    List<ProviderDiagnostic> validateConfiguration(Value configuration);

    List<ProviderDiagnostic> configure(Value configuration);

    List<ProviderDiagnostic> validate(Resource.Mode mode, ResourceType type, Value configuration);

    Reply<Value> upgrade(ResourceType type, Stored stored);

    Reply<Remote> read(ResourceType type, Remote current, Value meta);

    Reply<Planned> plan(ResourceType type, Remote prior, Value proposed, Value configuration, Value meta);

    Reply<Applied> apply(ResourceType type, Value prior, Remote planned, Value configuration, Value meta);

    Reply<List<Imported>> importById(ResourceType type, String id);

    /** The attributes that identify an object of this type, if the provider declares any. */
    Optional<Schema> identitySchema(ResourceType type);

    Reply<List<Imported>> importByIdentity(ResourceType type, Value identity);

    Reply<Remote> move(ProviderSource from, String fromType, Stored stored, Bytes privateData, ResourceType to);

    Reply<Value> readData(ResourceType type, Value configuration, Value meta);

    Reply<Opened> open(ResourceType type, Value configuration);

    /** The value in the result is null; only the private data and the time are new. */
    Reply<Opened> renew(ResourceType type, Bytes privateData);

    List<ProviderDiagnostic> closeEphemeral(ResourceType type, Bytes privateData);

    /** Once configured, a provider may offer more than its schema lists. */
    Map<String, FunctionSignature> functions();

    /** Throws {@link HclFunction.ArgumentException} or {@link ValueException} with the provider's message. */
    Value call(String name, FunctionSignature signature, List<Value> arguments);

    /** Asks running calls to end soon. They still answer. */
    void stop();

    @Override
    void close();
}
