package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import java.util.List;
import java.util.Optional;

/** A {@code removed} block, named from the root. */
public record Removal(
        ModulePath module,
        Optional<Resource> resource,
        boolean destroy,
        List<LocalExec> provisioners,
        ModulePath declaredIn) {
    boolean covers(ResourceBlock block) {
        return resource.map(named -> block.equals(new ResourceBlock(module, named)))
                .orElseGet(() -> module.contains(block.module()));
    }
}
