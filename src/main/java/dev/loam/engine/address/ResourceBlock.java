package dev.loam.engine.address;

/** A resource block, named from the root and without any instance key: the form of stored dependencies. */
public record ResourceBlock(ModulePath module, Resource resource) {
    @Override
    public String toString() {
        return module.prefix() + resource;
    }
}
