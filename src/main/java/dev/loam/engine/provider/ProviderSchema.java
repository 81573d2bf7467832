package dev.loam.engine.provider;

import dev.loam.engine.address.Resource;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.schema.Schema;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** All that one provider package declares. Immutable; a type is decoded when it is first asked for. */
public interface ProviderSchema {
    record ResourceType(String name, long version, Schema schema) {}

    Schema configuration();

    Optional<Schema> meta();

    Optional<ResourceType> resourceType(Resource.Mode mode, String name);

    Set<String> typeNames(Resource.Mode mode);

    Map<String, FunctionSignature> functions();

    /** Whether the provider wants to see the plan of a delete. */
    boolean plansDestroy();
}
