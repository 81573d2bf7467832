package dev.loam.engine.address;

import java.util.List;
import java.util.Optional;

/**
 * A module or a resource as {@code --target}, {@code moved} and {@code removed} name it. A last step without a key stands for
 * all the instances.
 */
public record Target(ModuleInstance module, Optional<Resource> resource, InstanceKey key) {
    /** Whether it names the block or a module around it, whatever the keys. */
    public boolean touches(ResourceBlock block) {
        return resource.map(named -> block.equals(new ResourceBlock(module.path(), named)))
                .orElseGet(() -> module.path().contains(block.module()));
    }

    public boolean contains(ResourceInstance instance) {
        if (resource.isPresent()) {
            return module.equals(instance.module())
                    && resource.get().equals(instance.resource())
                    && admits(key, instance.key());
        }
        List<ModuleInstance.Step> wanted = module.steps();
        List<ModuleInstance.Step> actual = instance.module().steps();
        int last = wanted.size() - 1;
        return actual.size() > last
                && wanted.subList(0, last).equals(actual.subList(0, last))
                && wanted.get(last).call().equals(actual.get(last).call())
                && admits(wanted.get(last).key(), actual.get(last).key());
    }

    private static boolean admits(InstanceKey wanted, InstanceKey actual) {
        return wanted instanceof InstanceKey.None || wanted.equals(actual);
    }

    @Override
    public String toString() {
        return resource.map(named -> module.prefix() + named + key.suffix()).orElseGet(module::toString);
    }
}
