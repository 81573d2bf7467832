package dev.loam.engine.config;

import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One directory, as far as it can be read without knowing who calls it.
 *
 * @param definition without its backend, whose arguments need early evaluation
 * @param storage the {@code backend} or {@code cloud} block
 */
record DecodedModule(ModuleDefinition definition, List<ModuleCall> calls, Optional<Body.Block> storage, String digest) {
    private static final BodySchema CHECK =
            BodySchema.of().block("data", "type", "name").block("assert");

    static DecodedModule of(String directory, ModuleFiles files, Diagnostics diagnostics) {
        TopLevelBlocks blocks = new TopLevelBlocks(files, diagnostics);
        Settings settings = blocks.settings();
        Map<Resource, ResourceDeclaration> resources = new LinkedHashMap<>();
        for (Body.Block block : blocks.ofType("resource", "data", "ephemeral")) {
            add(resources, ResourceBlocks.read(block, Optional.empty(), diagnostics), diagnostics);
        }
        Map<String, Check> checks =
                index(blocks.ofType("check").stream().map(block -> check(block, resources, diagnostics)), Check::name);
        List<ModuleCall> calls = blocks.ofType("module").stream()
                .flatMap(block -> ModuleCalls.read(block, diagnostics).stream())
                .toList();
        ModuleDefinition definition = new ModuleDefinition(
                directory,
                index(
                        blocks.ofType("variable").stream().map(block -> NamedValues.variable(block, diagnostics)),
                        Variable::name),
                blocks.locals(),
                index(
                        blocks.ofType("output").stream()
                                .flatMap(block -> NamedValues.output(block, diagnostics).stream()),
                        Output::name),
                Collections.unmodifiableMap(resources),
                index(calls.stream(), ModuleCall::name),
                index(
                        blocks.ofType("provider").stream().map(block -> ProviderBlocks.provider(block, diagnostics)),
                        ProviderDeclaration::name),
                settings.requiredProviders(),
                settings.providerMetas(),
                checks,
                blocks.ofType("moved").stream()
                        .flatMap(block -> Refactorings.moved(block, diagnostics).stream())
                        .toList(),
                Refactorings.imports(blocks.ofType("import"), resources, diagnostics),
                blocks.ofType("removed").stream()
                        .flatMap(block -> Refactorings.removed(block, diagnostics).stream())
                        .toList(),
                Optional.empty(),
                settings.encryption());
        return new DecodedModule(definition, calls, settings.storage(), files.digest());
    }

    ModuleDefinition withBackend(Backend backend) {
        return new ModuleDefinition(
                definition.directory(),
                definition.variables(),
                definition.locals(),
                definition.outputs(),
                definition.resources(),
                definition.calls(),
                definition.providers(),
                definition.requiredProviders(),
                definition.providerMetas(),
                definition.checks(),
                definition.moved(),
                definition.imports(),
                definition.removed(),
                Optional.of(backend),
                definition.encryption());
    }

    private static Check check(
            Body.Block block, Map<Resource, ResourceDeclaration> resources, Diagnostics diagnostics) {
        String name = block.labels().getFirst();
        MetaArguments.checkName(name, "check block name", block.header(), diagnostics);
        Arguments arguments = Arguments.of(block.body(), CHECK, diagnostics);
        Optional<ResourceDeclaration> data =
                arguments.atMostOne("data").map(found -> ResourceBlocks.read(found, Optional.of(name), diagnostics));
        data.ifPresent(resource -> add(resources, resource, diagnostics));
        if (arguments.blocks("assert").isEmpty()) {
            diagnostics.error(block.header(), "Zero assert blocks", "A check needs at least one assert block.");
        }
        return new Check(
                name,
                data.map(ResourceDeclaration::address),
                MetaArguments.conditions(arguments, "assert"),
                block.header());
    }

    private static void add(
            Map<Resource, ResourceDeclaration> resources, ResourceDeclaration resource, Diagnostics diagnostics) {
        ResourceDeclaration earlier = resources.putIfAbsent(resource.address(), resource);
        if (earlier != null) {
            TopLevelBlocks.duplicate(resource.address().toString(), resource.range(), earlier.range(), diagnostics);
        }
    }

    private static <K, V> Map<K, V> index(Stream<V> declarations, Function<V, K> key) {
        Map<K, V> indexed = new LinkedHashMap<>();
        declarations.forEachOrdered(declaration -> indexed.put(key.apply(declaration), declaration));
        return Collections.unmodifiableMap(indexed);
    }
}
