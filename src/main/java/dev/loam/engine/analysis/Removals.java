package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code removed} blocks of a whole configuration, by what they name. */
public final class Removals {
    private record Named(ModulePath module, Optional<Resource> resource) {}

    private final List<Removal> inOrder;
    private final Map<Named, Integer> positions = new HashMap<>();

    Removals(List<Removal> inOrder) {
        this.inOrder = List.copyOf(inOrder);
        for (int position = 0; position < inOrder.size(); position++) {
            positions.put(
                    new Named(
                            inOrder.get(position).module(),
                            inOrder.get(position).resource()),
                    position);
        }
    }

    /** The one that speaks for a resource, by naming it or a module around it. As in tofu, the last of several wins. */
    Optional<Removal> of(ResourceBlock block) {
        int last = positions.getOrDefault(new Named(block.module(), Optional.of(block.resource())), -1);
        for (ModulePath module = block.module(); !module.isRoot(); module = module.parent()) {
            last = Math.max(last, positions.getOrDefault(new Named(module, Optional.empty()), -1));
        }
        return last < 0 ? Optional.empty() : Optional.of(inOrder.get(last));
    }
}
