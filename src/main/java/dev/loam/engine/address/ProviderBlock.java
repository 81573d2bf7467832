package dev.loam.engine.address;

import java.util.Optional;

/** A provider block, written or implied. The module is where the block is. */
public record ProviderBlock(ModulePath module, ProviderSource source, Optional<String> alias) {
    public ProviderInstance instance(InstanceKey key) {
        return new ProviderInstance(this, key);
    }

    @Override
    public String toString() {
        return module.prefix() + "provider[\"" + source + "\"]"
                + alias.map(name -> "." + name).orElse("");
    }
}
