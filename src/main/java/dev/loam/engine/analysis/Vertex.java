package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ResourceBlock;

/** A block of the configuration. It stands for all its instances, in all instances of its module. */
public sealed interface Vertex {
    ModulePath module();

    record OfVariable(ModulePath module, String name) implements Vertex {}

    record OfLocal(ModulePath module, String name) implements Vertex {}

    record OfOutput(ModulePath module, String name) implements Vertex {}

    record OfCheck(ModulePath module, String name) implements Vertex {}

    record OfResource(ResourceBlock block) implements Vertex {
        @Override
        public ModulePath module() {
            return block.module();
        }
    }

    record OfProvider(ProviderBlock block) implements Vertex {
        @Override
        public ModulePath module() {
            return block.module();
        }
    }

    /** Decides which instances a called module has. All that is in the module waits for it. */
    record ModuleEntry(ModulePath module) implements Vertex {}

    /** Waits for all that is in a called module. */
    record ModuleExit(ModulePath module) implements Vertex {}

    default String describe() {
        return switch (this) {
            case OfVariable(ModulePath module, String name) -> module.prefix() + "var." + name;
            case OfLocal(ModulePath module, String name) -> module.prefix() + "local." + name;
            case OfOutput(ModulePath module, String name) -> module.prefix() + "output." + name;
            case OfCheck(ModulePath module, String name) -> module.prefix() + "check." + name;
            case OfResource(ResourceBlock block) -> block.toString();
            case OfProvider(ProviderBlock block) -> block.toString();
            case ModuleEntry(ModulePath module) -> module + " (its call)";
            case ModuleExit(ModulePath module) -> module + " (as a whole)";
        };
    }
}
