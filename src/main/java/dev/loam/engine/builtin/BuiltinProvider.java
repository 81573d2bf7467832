package dev.loam.engine.builtin;

import dev.loam.engine.address.Resource;
import dev.loam.engine.files.Folder;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The provider {@code terraform.io/builtin/terraform}, which needs no process. */
public final class BuiltinProvider implements ProviderFactory {
    static final ProviderSchema SCHEMA = new BuiltinSchema();

    private final RemoteState remoteState;

    public BuiltinProvider(Folder folder, RemoteStates remoteStates) {
        this.remoteState = new RemoteState(folder, remoteStates);
    }

    @Override
    public ProviderSchema schema() {
        return SCHEMA;
    }

    @Override
    public Provider start() {
        return new BuiltinCalls(remoteState);
    }

    private static final class BuiltinSchema implements ProviderSchema {
        @Override
        public Schema configuration() {
            return Schema.EMPTY;
        }

        @Override
        public Optional<Schema> meta() {
            return Optional.empty();
        }

        @Override
        public Optional<ResourceType> resourceType(Resource.Mode mode, String name) {
            return typeOf(mode).filter(type -> type.name().equals(name));
        }

        @Override
        public Set<String> typeNames(Resource.Mode mode) {
            return typeOf(mode).map(type -> Set.of(type.name())).orElse(Set.of());
        }

        private static Optional<ResourceType> typeOf(Resource.Mode mode) {
            return switch (mode) {
                case MANAGED -> Optional.of(TerraformData.TYPE);
                case DATA -> Optional.of(RemoteState.TYPE);
                case EPHEMERAL -> Optional.empty();
            };
        }

        @Override
        public Map<String, FunctionSignature> functions() {
            return BuiltinFunctions.SIGNATURES;
        }

        @Override
        public boolean plansDestroy() {
            return false;
        }
    }
}
