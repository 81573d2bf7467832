package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.hcl.Expression;
import java.util.Optional;

/** The provider block that serves a resource, and what picks the instance if the block has {@code for_each}. */
public record ProviderBinding(ProviderBlock block, Optional<Key> key) {
    /** @param call the module in whose call the expression stands; empty if it stands in the resource */
    public record Key(Expression expression, Optional<ModulePath> call) {}
}
