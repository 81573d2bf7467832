package dev.loam.engine.analysis;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.config.Import;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.ValuePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins a resource block to its provider's schema. */
final class ResourceCompiler {
    private final ModuleTree tree;
    private final Function<ProviderSource, ProviderSchema> schemas;
    private final Diagnostics diagnostics;
    private final Map<ResourceBlock, List<Import>> imports;

    ResourceCompiler(ModuleTree tree, Function<ProviderSource, ProviderSchema> schemas, Diagnostics diagnostics) {
        this.tree = tree;
        this.schemas = schemas;
        this.diagnostics = diagnostics;
        this.imports = tree.root().imports().stream().collect(Collectors.groupingBy(Import::block));
    }

    CompiledResource compile(ResourceBlock block, ResourceDeclaration declaration) {
        ProviderBinding binding = new ProviderResolver(tree).bind(block.module(), declaration.provider());
        ProviderSource source = binding.block().source();
        ProviderSchema provider = schemas.apply(source);
        ProviderSchema.ResourceType type = provider.resourceType(
                        block.resource().mode(), block.resource().type())
                .orElseThrow(() -> unknownType(declaration, source, provider));
        List<ValuePath> ignored = new ArrayList<>();
        declaration
                .lifecycle()
                .ignoreChanges()
                .forEach(traversal -> diagnostics.attempt(() -> ignored.add(ignoredPath(traversal, type.schema()))));
        List<LocalExec> provisioners = LocalExec.of(declaration.provisioners(), diagnostics);
        return new CompiledResource(
                block,
                declaration,
                binding,
                type,
                DecodedBody.of(declaration.body(), type.schema(), diagnostics),
                meta(block.module(), source, provider),
                List.copyOf(ignored),
                provisioners,
                ownInstancesIn(provisioners, declaration),
                imports.getOrDefault(block, List.of()));
    }

    private static Set<InstanceKey> ownInstancesIn(List<LocalExec> provisioners, ResourceDeclaration declaration) {
        return provisioners.stream()
                .flatMap(provisioner -> provisioner.body().traversals().stream())
                .flatMap(traversal ->
                        Reference.of(traversal) instanceof Reference.ToResource(Resource resource, int steps)
                                        && resource.equals(declaration.address())
                                ? Reference.keyAt(traversal, steps, declaration.repetition()).stream()
                                : Stream.empty())
                .collect(Collectors.toUnmodifiableSet());
    }

    private Optional<DecodedBody> meta(ModulePath path, ProviderSource source, ProviderSchema provider) {
        ModuleDefinition module = tree.module(path);
        return module.providerMetas().entrySet().stream()
                .filter(entry -> module.providerSource(entry.getKey()).equals(source))
                .map(Map.Entry::getValue)
                .findFirst()
                .map(body -> DecodedBody.of(
                        body,
                        provider.meta()
                                .orElseThrow(() -> Diagnostic.error(
                                                body.range(),
                                                "Unsupported provider_meta",
                                                "The provider %s takes no provider_meta block.".formatted(source))
                                        .exception()),
                        diagnostics));
    }

    private ValuePath ignoredPath(Expression.Traversal traversal, Schema schema) {
        List<Step> steps = new ArrayList<>(traversal.steps());
        steps.addFirst(new Step.Attribute(traversal.root(), traversal.range()));
        ReferenceChecker.attributes(schema, steps, new Diagnostics());
        Schema.Attribute attribute = schema.attributes().get(traversal.root());
        if (attribute != null && attribute.is(Schema.Flag.COMPUTED) && !attribute.is(Schema.Flag.OPTIONAL)) {
            diagnostics.add(Diagnostic.warning(
                    traversal.range(),
                    "Redundant ignore_changes element",
                    "Only the provider sets \"%s\", so there is no configured value to ignore."
                            .formatted(traversal.root())));
        }
        return Addressing.path(steps);
    }

    private static DiagnosticException unknownType(
            ResourceDeclaration declaration, ProviderSource source, ProviderSchema provider) {
        Resource resource = declaration.address();
        String hint = Stream.of(Resource.Mode.values())
                .filter(mode -> provider.typeNames(mode).contains(resource.type()))
                .map(mode -> " It has a %s of that name.".formatted(kind(mode)))
                .findFirst()
                .orElseGet(() -> Suggestion.didYouMean(resource.type(), provider.typeNames(resource.mode())));
        return Diagnostic.error(
                        declaration.range(),
                        "Invalid " + kind(resource.mode()),
                        "The provider %s has no %s \"%s\".%s"
                                .formatted(source, kind(resource.mode()), resource.type(), hint))
                .exception();
    }

    private static String kind(Resource.Mode mode) {
        return switch (mode) {
            case MANAGED -> "resource type";
            case DATA -> "data source";
            case EPHEMERAL -> "ephemeral resource type";
        };
    }
}
