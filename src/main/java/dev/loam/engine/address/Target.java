package dev.loam.engine.address;

import java.util.Optional;

/**
 * A module or a resource as {@code --target}, {@code moved} and {@code removed} name it. A last step without a key stands for
 * all the instances.
 */
public record Target(ModuleInstance module, Optional<Resource> resource, InstanceKey key) {
    @Override
    public String toString() {
        return resource.map(named -> module.prefix() + named + key.suffix()).orElseGet(module::toString);
    }
}
