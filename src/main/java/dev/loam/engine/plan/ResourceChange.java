package dev.loam.engine.plan;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.Optional;

/**
 * What a plan will do to one object.
 *
 * @param before the refreshed value, with marks; null for a create
 * @param after the planned value, with marks and unknowns; null for a delete
 * @param privateData the provider's note on this plan
 * @param runsDestroyProvisioner whether deleting the object runs a command
 */
public record ResourceChange(
        ObjectAddress address,
        Optional<ResourceInstance> movedFrom,
        ProviderInstance provider,
        ProviderSchema.ResourceType type,
        Action action,
        Reason reason,
        Value before,
        Value after,
        List<ValuePath> replacePaths,
        Optional<String> importId,
        Bytes privateData,
        boolean runsDestroyProvisioner) {
    /** In lower case, these are the words of {@code action_reason} in a JSON plan. */
    public enum Reason {
        NONE,
        REPLACE_BECAUSE_TAINTED,
        REPLACE_BECAUSE_CANNOT_UPDATE,
        REPLACE_BY_REQUEST,
        REPLACE_BY_TRIGGERS,
        DELETE_BECAUSE_NO_RESOURCE_CONFIG,
        DELETE_BECAUSE_NO_MODULE,
        DELETE_BECAUSE_WRONG_REPETITION,
        DELETE_BECAUSE_COUNT_INDEX,
        DELETE_BECAUSE_EACH_KEY,
        DELETE_BECAUSE_ENABLED_FALSE,
        DELETE_BECAUSE_NO_MOVE_TARGET,
        READ_BECAUSE_CONFIG_UNKNOWN,
        READ_BECAUSE_DEPENDENCY_PENDING,
        READ_BECAUSE_CHECK_NESTED
    }

    public ResourceInstance instance() {
        return address.instance();
    }

    /** Whether a person would call it a change: an action, a move or an import. */
    public boolean isVisible() {
        return (action != Action.NO_OP && reason != Reason.READ_BECAUSE_CHECK_NESTED)
                || movedFrom.isPresent()
                || importId.isPresent();
    }
}
