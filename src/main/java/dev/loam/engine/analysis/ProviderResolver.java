package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.ProviderDeclaration;
import dev.loam.engine.config.ProviderName;
import dev.loam.engine.config.ProviderReference;
import dev.loam.engine.config.ProviderRequirement;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Follows a provider's name up through module calls to the block that configures it. */
public final class ProviderResolver {
    private final ModuleTree tree;

    ProviderResolver(ModuleTree tree) {
        this.tree = tree;
    }

    /** Every provider that the configuration needs, with the version constraints of all modules. */
    public static Map<ProviderSource, List<String>> requirements(ModuleTree tree) {
        Map<ProviderSource, List<String>> constraints = new LinkedHashMap<>();
        BiConsumer<ProviderSource, Optional<String>> require = (source, version) ->
                version.ifPresent(constraints.computeIfAbsent(source, _ -> new ArrayList<>())::add);
        for (ModuleDefinition module : tree.modules().values()) {
            module.requiredProviders()
                    .values()
                    .forEach(required -> require.accept(required.source(), required.version()));
            module.providers()
                    .values()
                    .forEach(block ->
                            require.accept(module.providerSource(block.name().localName()), block.version()));
            module.resources()
                    .values()
                    .forEach(resource -> require.accept(
                            module.providerSource(resource.provider().name().localName()), Optional.empty()));
        }
        return constraints;
    }

    /** Where the configuration first asks for a provider. */
    public static Optional<SourceRange> firstMention(ModuleTree tree, ProviderSource source) {
        return tree.modules().values().stream()
                .flatMap(module -> Stream.concat(
                        module.requiredProviders().values().stream()
                                .filter(required -> required.source().equals(source))
                                .map(ProviderRequirement::range),
                        module.resources().values().stream()
                                .filter(resource -> module.providerSource(
                                                resource.provider().name().localName())
                                        .equals(source))
                                .map(ResourceDeclaration::range)))
                .findFirst();
    }

    ProviderBinding bind(ModulePath module, ProviderReference reference) {
        return bind(module, reference, Optional.empty());
    }

    /** Empty if no block has that alias. A default provider without a block is implied in the root. */
    Optional<ProviderBinding> find(ModulePath path, ProviderSource source, Optional<String> alias) {
        ProviderBlock here = new ProviderBlock(path, source, alias);
        Optional<ProviderDeclaration> declared = declaration(here);
        Optional<ProviderReference> passed =
                path.isRoot() ? Optional.empty() : named(tree.call(path).providers(), here);
        if (passed.isPresent() && declared.map(ProviderDeclaration::isEmpty).orElse(true)) {
            return Optional.of(bind(path.parent(), passed.get(), Optional.of(path)));
        }
        if (declared.isPresent() || (path.isRoot() && (alias.isEmpty() || isExpectedAlias(here)))) {
            return Optional.of(new ProviderBinding(here, Optional.empty()));
        }
        return alias.isPresent() ? Optional.empty() : find(path.parent(), source, alias);
    }

    Optional<ProviderDeclaration> declaration(ProviderBlock block) {
        return named(tree.module(block.module()).providers(), block);
    }

    /** A module that expects its caller to pass a provider can still be validated by itself. */
    private boolean isExpectedAlias(ProviderBlock block) {
        return tree.root().requiredProviders().values().stream()
                .anyMatch(required -> required.source().equals(block.source())
                        && required.configurationAliases()
                                .contains(block.alias().orElseThrow()));
    }

    private ProviderBinding bind(ModulePath module, ProviderReference reference, Optional<ModulePath> call) {
        ProviderName name = reference.name();
        ProviderBinding binding = find(module, tree.module(module).providerSource(name.localName()), name.alias())
                .orElseThrow(() -> Diagnostic.error(
                                reference.range(),
                                "Provider configuration not present",
                                "There is no provider \"%s\" here. Add a provider block with that alias%s."
                                        .formatted(
                                                name,
                                                module.isRoot()
                                                        ? ""
                                                        : ", or pass one in the providers argument of " + module))
                        .exception());
        boolean needsKey = binding.key().isEmpty()
                && declaration(binding.block())
                        .flatMap(ProviderDeclaration::forEach)
                        .isPresent();
        if (needsKey != reference.key().isPresent()) {
            throw Diagnostic.error(
                            reference.range(),
                            "Invalid provider instance key",
                            (needsKey
                                            ? "The provider %1$s has for_each, so a reference to it needs an instance key: %1$s[KEY]."
                                            : "The provider %1$s has no for_each, so a reference to it takes no instance key.")
                                    .formatted(name))
                    .exception();
        }
        return reference
                .key()
                .map(key -> new ProviderBinding(binding.block(), Optional.of(new ProviderBinding.Key(key, call))))
                .orElse(binding);
    }

    private <T> Optional<T> named(Map<ProviderName, T> byName, ProviderBlock block) {
        ModuleDefinition module = tree.module(block.module());
        return byName.entrySet().stream()
                .filter(entry -> entry.getKey().alias().equals(block.alias())
                        && module.providerSource(entry.getKey().localName()).equals(block.source()))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
