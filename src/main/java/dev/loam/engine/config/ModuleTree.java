package dev.loam.engine.config;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.diagnostic.Diagnostic;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A root module and all that it calls, checked as far as that is possible without providers.
 *
 * @param modules each after its parent
 * @param digest of every module's path, directory, file names and text
 */
public record ModuleTree(
        Map<ModulePath, ModuleDefinition> modules, String digest, boolean hasFiles, List<Diagnostic> warnings) {
    /** A root without any file would plan to destroy everything, and is nearly always a wrong path. */
    public void requireFiles() {
        if (!hasFiles) {
            throw Diagnostic.error(
                            "No configuration files",
                            "The root module's directory has no .tf, .tofu or .tf.json file. Check the path.")
                    .exception();
        }
    }

    public ModuleDefinition root() {
        return module(ModulePath.ROOT);
    }

    public ModuleDefinition module(ModulePath path) {
        return Objects.requireNonNull(modules.get(path));
    }

    /** The block that calls a module other than the root. */
    public ModuleCall call(ModulePath path) {
        return Objects.requireNonNull(
                module(path.parent()).calls().get(path.calls().getLast()));
    }

    public Optional<ResourceDeclaration> resource(ResourceBlock block) {
        return Optional.ofNullable(modules.get(block.module()))
                .map(module -> module.resources().get(block.resource()));
    }
}
