package dev.loam.engine.address;

import java.util.Comparator;

public record ResourceInstance(ModuleInstance module, Resource resource, InstanceKey key)
        implements Comparable<ResourceInstance> {
    private static final Comparator<ResourceInstance> ORDER = Comparator.comparing(ResourceInstance::module)
            .thenComparing(ResourceInstance::resource)
            .thenComparing(ResourceInstance::key);

    public ResourceBlock block() {
        return new ResourceBlock(module.path(), resource);
    }

    @Override
    public int compareTo(ResourceInstance other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return module.prefix() + resource + key.suffix();
    }
}
