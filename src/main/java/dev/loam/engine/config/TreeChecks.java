package dev.loam.engine.config;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.Target;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The rules that depend on where in the tree a module stands, or on what lies below it. */
final class TreeChecks {
    private TreeChecks() {}

    static void run(Map<ModulePath, ModuleDefinition> modules, Diagnostics diagnostics) {
        modules.forEach((path, module) -> {
            module.removed().forEach(removed -> checkGone(modules, path, removed, diagnostics));
            if (path.isRoot()) {
                module.imports().forEach(block -> checkDeclared(modules, block, diagnostics));
                module.outputs().values().stream()
                        .filter(Output::ephemeral)
                        .forEach(output -> diagnostics.error(
                                output.range(),
                                "Invalid output configuration",
                                "The outputs of the root module are stored, so they cannot be ephemeral."));
            } else {
                module.imports()
                        .forEach(block -> diagnostics.error(
                                block.range(),
                                "Invalid import configuration",
                                "Import blocks are allowed only in the root module, and this one is in " + path + "."));
            }
        });
    }

    private static void checkGone(
            Map<ModulePath, ModuleDefinition> modules, ModulePath holder, Removed removed, Diagnostics diagnostics) {
        Target from = removed.from();
        ModuleDefinition module =
                modules.get(new ModulePath(Stream.concat(holder.calls().stream(), from.module().path().calls().stream())
                        .toList()));
        if (module != null
                && from.resource().map(module.resources()::containsKey).orElse(true)) {
            diagnostics.error(
                    removed.range(),
                    "Removed " + (from.resource().isPresent() ? "resource" : "module") + " block still exists",
                    from + " is still declared. Delete its block, or this one.");
        }
    }

    private static void checkDeclared(
            Map<ModulePath, ModuleDefinition> modules, Import block, Diagnostics diagnostics) {
        ModuleDefinition module = modules.get(block.block().module());
        Set<Resource> declared = module == null ? Set.of() : module.resources().keySet();
        // A module that is missing because it failed to load has its own error.
        if (!declared.contains(block.block().resource()) && (module != null || !diagnostics.hasErrors())) {
            diagnostics.error(
                    block.to().range(),
                    "Configuration for import target does not exist",
                    block.block() + " needs a resource block."
                            + Suggestion.didYouMean(
                                    block.block().resource().toString(),
                                    declared.stream().map(Resource::toString).toList()));
        }
    }
}
