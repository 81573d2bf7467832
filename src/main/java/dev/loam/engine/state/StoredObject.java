package dev.loam.engine.state;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.ValuePath;
import java.util.Map;
import java.util.Set;

/**
 * One object in the state. Its attributes stay JSON until a provider has upgraded them.
 *
 * @param attributes compact JSON; empty if the object has only the flat form from before Terraform 0.12
 *
 * @param otherFields fields that Loam does not use, as JSON by name
 */
public record StoredObject(
        ProviderInstance provider,
        boolean tainted,
        long schemaVersion,
        String attributes,
        Map<String, String> flatAttributes,
        Set<ValuePath> sensitivePaths,
        Bytes privateData,
        BlockSet dependencies,
        boolean createBeforeDestroy,
        Map<String, String> otherFields) {}
