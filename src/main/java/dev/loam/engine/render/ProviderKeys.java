package dev.loam.engine.render;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.ProviderName;
import dev.loam.engine.config.ProviderReference;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The names under which a JSON plan lists provider configurations, such as {@code aws.west} and {@code module.a:aws}. */
record ProviderKeys(ModuleTree tree) {
    /** Those that the module declares, requires or implies. */
    Set<ProviderName> mentionedIn(ModulePath path) {
        ModuleDefinition module = tree.module(path);
        Set<ProviderName> names = new HashSet<>(module.providers().keySet());
        module.requiredProviders().forEach((name, requirement) -> {
            if (module.providers().keySet().stream()
                    .noneMatch(declared -> declared.localName().equals(name))) {
                names.add(new ProviderName(name, Optional.empty()));
            }
            requirement.configurationAliases().forEach(alias -> names.add(new ProviderName(name, Optional.of(alias))));
        });
        module.resources()
                .values()
                .forEach(resource -> names.add(resource.provider().name()));
        return names;
    }

    /** The key of the outermost module that has the same configuration. */
    String resolve(ModulePath path, ProviderName name) {
        if (!path.isRoot()) {
            ModuleDefinition module = tree.module(path);
            ProviderReference passed = tree.call(path).providers().get(name);
            if (passed != null) {
                return resolve(path.parent(), passed.name());
            }
            if (!module.providers().containsKey(name)
                    && mentionedIn(path.parent()).contains(name)
                    && tree.module(path.parent())
                            .providerSource(name.localName())
                            .equals(module.providerSource(name.localName()))) {
                return resolve(path.parent(), name);
            }
        }
        return own(path, name);
    }

    static String own(ModulePath path, ProviderName name) {
        return (path.isRoot() ? "" : path + ":") + name;
    }
}
