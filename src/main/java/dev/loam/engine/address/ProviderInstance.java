package dev.loam.engine.address;

/** One configured provider. It has a key if its block has {@code for_each}. */
public record ProviderInstance(ProviderBlock block, InstanceKey key) {
    public ProviderSource source() {
        return block.source();
    }

    @Override
    public String toString() {
        return block + key.suffix();
    }
}
