package dev.loam.engine.plan;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.value.Value;
import java.util.Optional;

/** Finds out, before a create, whether the name is taken. */
public final class Preflight {
    private Preflight() {}

    /** Empty where it cannot tell. */
    public static Optional<NameCheck> check(
            Provider provider, ProviderSource source, ProviderSchema.ResourceType type, Value planned, Value meta) {
        return Optional.empty();
    }

    /** The import id that the object holds or would hold, for a type that is keyed by its own name. */
    public static Optional<String> name(ProviderSource source, ProviderSchema.ResourceType type, Value object) {
        return Optional.empty();
    }
}
