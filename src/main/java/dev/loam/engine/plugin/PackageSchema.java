package dev.loam.engine.plugin;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.plugin.wire.Wire;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A schema reply whose types stay bytes until they are asked for. */
final class PackageSchema implements ProviderSchema {
    private final Schema configuration;
    private final Optional<Schema> meta;
    private final Wire.SchemaReply.Abilities abilities;
    private final Map<Resource.Mode, Map<String, ByteString>> encoded;
    private final Map<String, FunctionSignature> functions;
    private final Map<Map.Entry<Resource.Mode, String>, ResourceType> decoded = new ConcurrentHashMap<>();
    private volatile @Nullable Map<String, ByteString> identities;

    /** Throws a {@link DiagnosticException} if the reply holds errors. */
    PackageSchema(ByteString bytes) throws IOException {
        CodedInputStream input = bytes.newCodedInput();
        input.enableAliasing(true);
        Wire.SchemaReply reply = Wire.SchemaReply.parseFrom(input);
        List<Diagnostic> errors = Messages.complaints(reply.getComplaintsList()).stream()
                .map(ProviderDiagnostic::diagnostic)
                .filter(Diagnostic::isError)
                .toList();
        if (!errors.isEmpty()) {
            throw new DiagnosticException(errors);
        }
        abilities = reply.getAbilities();
        encoded = Map.of(
                Resource.Mode.MANAGED, byName(reply.getManagedList()),
                Resource.Mode.DATA, byName(reply.getDataList()),
                Resource.Mode.EPHEMERAL, byName(reply.getEphemeralList()));
        configuration = SchemaDecoder.block(reply.getConfiguration().getBlock());
        meta = reply.getMeta().hasBlock()
                ? Optional.of(SchemaDecoder.block(reply.getMeta().getBlock()))
                : Optional.empty();
        functions = SchemaDecoder.functions(reply.getFunctionsList());
    }

    private static Map<String, ByteString> byName(List<Wire.Entry> entries) {
        Map<String, ByteString> byName = HashMap.newHashMap(entries.size());
        for (Wire.Entry entry : entries) {
            byName.put(entry.getName(), entry.getContent());
        }
        return byName;
    }

    @Override
    public Schema configuration() {
        return configuration;
    }

    @Override
    public Optional<Schema> meta() {
        return meta;
    }

    @Override
    public Optional<ResourceType> resourceType(Resource.Mode mode, String name) {
        return Optional.ofNullable(typesOf(mode).get(name))
                .map(bytes -> decoded.computeIfAbsent(Map.entry(mode, name), _ -> decode(name, bytes)));
    }

    private static ResourceType decode(String name, ByteString bytes) {
        try {
            Wire.TypeSchema type = Wire.TypeSchema.parseFrom(bytes);
            return new ResourceType(name, type.getVersion(), SchemaDecoder.block(type.getBlock()));
        } catch (IOException malformed) {
            throw Diagnostic.error(
                            "Invalid provider schema",
                            "The schema of %s cannot be read: %s".formatted(name, malformed.getMessage()))
                    .exception();
        }
    }

    @Override
    public Set<String> typeNames(Resource.Mode mode) {
        return Collections.unmodifiableSortedSet(new TreeSet<>(typesOf(mode).keySet()));
    }

    private Map<String, ByteString> typesOf(Resource.Mode mode) {
        return Objects.requireNonNull(encoded.get(mode));
    }

    @Override
    public Map<String, FunctionSignature> functions() {
        return functions;
    }

    @Override
    public boolean plansDestroy() {
        return abilities.getPlansDestroy();
    }

    /** Whether each new process must be asked for its schema before it works. */
    boolean needsSchemaCall() {
        return !abilities.getSchemaCallOptional();
    }

    /** The first provider to be asked answers for the package. */
    Optional<Schema> identity(String type, Connection connection) {
        try {
            Map<String, ByteString> known = identities;
            if (known == null) {
                known = byName(
                        Wire.EntriesReply.parseFrom(connection.call(Call.IDENTITY_SCHEMAS, Connection.NO_REQUEST))
                                .getEntriesList());
                identities = known;
            }
            ByteString bytes = known.get(type);
            return bytes == null
                    ? Optional.empty()
                    : Optional.of(SchemaDecoder.identity(Wire.IdentityShape.parseFrom(bytes)));
        } catch (CallFailure failure) {
            if (failure.isUnimplemented()) {
                identities = Map.of();
            }
            return Optional.empty();
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }
}
