package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.Resource;
import java.util.List;
import java.util.Optional;

/** A {@code removed} block, named from the root. */
public record Removal(
        ModulePath module,
        Optional<Resource> resource,
        boolean destroy,
        List<LocalExec> provisioners,
        ModulePath declaredIn) {}
