package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.ReferenceChecker.Place;
import dev.loam.engine.config.Check;
import dev.loam.engine.config.Import;
import dev.loam.engine.config.ModuleCall;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.Output;
import dev.loam.engine.config.ProviderDeclaration;
import dev.loam.engine.config.Removed;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.config.Variable;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.graph.Dag;
import dev.loam.engine.graph.DagBuilder;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.schema.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles a module tree and its providers' schemas into a {@link BlockGraph}. Each method holds the edge rules of one kind of block. */
public final class BlockGraphBuilder {
    private final ModuleTree tree;
    private final Function<ProviderSource, ProviderSchema> schemas;
    private final Diagnostics diagnostics = new Diagnostics();
    private final Map<ResourceBlock, CompiledResource> resources = new LinkedHashMap<>();
    private final Map<ProviderBlock, CompiledProvider> providers = new LinkedHashMap<>();
    private final Map<Vertex, Set<Need>> needs = new LinkedHashMap<>();
    private final Map<Vertex, SourceRange> ranges = new HashMap<>();
    private final Map<Vertex, List<Vertex>> awaitedByReads = new HashMap<>();
    private final List<Removal> removals = new ArrayList<>();
    private final ReferenceChecker checker;

    private BlockGraphBuilder(ModuleTree tree, Function<ProviderSource, ProviderSchema> schemas) {
        this.tree = tree;
        this.schemas = schemas;
        this.checker = new ReferenceChecker(tree, resources);
    }

    /** Throws a {@link DiagnosticException} with all errors. */
    public static BlockGraph build(ModuleTree tree, Function<ProviderSource, ProviderSchema> schemas) {
        return new BlockGraphBuilder(tree, schemas).build();
    }

    private BlockGraph build() {
        ResourceCompiler compiler = new ResourceCompiler(tree, schemas, diagnostics);
        tree.modules()
                .forEach((path, module) -> module.resources().forEach((resource, declaration) -> {
                    ResourceBlock block = new ResourceBlock(path, resource);
                    diagnostics.attempt(() -> resources.put(block, compiler.compile(block, declaration)));
                }));
        tree.modules().forEach(this::module);
        resources.values().forEach(this::resource);
        needs.values().stream().flatMap(Set::stream).forEach(need -> {
            if (need.vertex() instanceof Vertex.OfProvider(ProviderBlock block)) {
                diagnostics.addAll(Objects.requireNonNull(providers.get(block)).problems());
            }
        });
        diagnostics.throwIfErrors();

        DagBuilder<Vertex> builder = new DagBuilder<>();
        needs.forEach((vertex, needed) -> {
            builder.add(vertex);
            needed.forEach(need -> builder.waitFor(vertex, need.vertex()));
        });
        Dag<Vertex> order = builder.build(cycles ->
                new DiagnosticException(cycles.stream().map(this::cycle).toList()));
        return new BlockGraph(
                tree,
                order,
                needs,
                resources,
                providers,
                new Removals(removals),
                new Dependencies(order, resources, awaitedByReads),
                diagnostics.toList());
    }

    private void module(ModulePath path, ModuleDefinition module) {
        Place place = Place.in(path);
        if (!path.isRoot()) {
            call(path, tree.call(path));
        }
        module.variables().values().forEach(variable -> variable(path, variable));
        module.locals()
                .values()
                .forEach(local -> add(new Vertex.OfLocal(path, local.name()), local.range(), diagnostics)
                        .expression(local.expression(), place));
        for (Output output : module.outputs().values()) {
            Needs needed = add(new Vertex.OfOutput(path, output.name()), output.range(), diagnostics);
            needed.expression(output.expression(), place);
            needed.conditions(output.preconditions(), place);
            needed.dependsOn(output.dependsOn(), path);
        }
        for (Check check : module.checks().values()) {
            Needs needed = add(new Vertex.OfCheck(path, check.name()), check.range(), diagnostics);
            needed.conditions(check.assertions(), place);
            check.data().ifPresent(data -> needed.vertex(new Vertex.OfResource(new ResourceBlock(path, data))));
        }
        module.providers().values().forEach(provider -> provider(path, module, provider));
        for (Removed removed : module.removed()) {
            ModulePath target =
                    new ModulePath(Stream.concat(path.calls().stream(), removed.from().module().path().calls().stream())
                            .toList());
            removals.add(new Removal(
                    target,
                    removed.from().resource(),
                    removed.destroy(),
                    LocalExec.of(removed.provisioners(), diagnostics),
                    path));
        }
    }

    private void call(ModulePath path, ModuleCall call) {
        Vertex entry = new Vertex.ModuleEntry(path);
        Place caller = Place.in(path.parent());
        Needs needed = add(entry, path.parent(), call.range(), diagnostics);
        call.repetition().argument().ifPresent(argument -> needed.expression(argument, caller));
        call.providers()
                .values()
                .forEach(passed ->
                        passed.key().ifPresent(key -> needed.expression(key, caller.repeated(call.repetition()))));
        call.providers()
                .values()
                .forEach(passed -> diagnostics.attempt(() -> new ProviderResolver(tree).bind(path.parent(), passed)));
        awaitedByReads.put(entry, needed.dependsOn(call.dependsOn(), path.parent()));
        add(new Vertex.ModuleExit(path), path.parent(), call.range(), diagnostics)
                .vertex(entry);
    }

    private void variable(ModulePath path, Variable variable) {
        Needs needed = add(new Vertex.OfVariable(path, variable.name()), variable.range(), diagnostics);
        needed.conditions(variable.validations(), Place.in(path));
        Body.Attribute argument =
                path.isRoot() ? null : tree.call(path).arguments().get(variable.name());
        if (argument != null) {
            needed.expression(
                    argument.expression(),
                    Place.in(path.parent()).repeated(tree.call(path).repetition()));
        }
    }

    private void provider(ModulePath path, ModuleDefinition module, ProviderDeclaration declaration) {
        ProviderBlock block = new ProviderBlock(
                path,
                module.providerSource(declaration.name().localName()),
                declaration.name().alias());
        Diagnostics problems = new Diagnostics();
        Needs needed = add(new Vertex.OfProvider(block), declaration.range(), problems);
        Schema schema = schemas.apply(block.source()).configuration();
        DecodedBody body = DecodedBody.of(declaration.body(), schema, problems);
        declaration.forEach().ifPresent(forEach -> needed.expression(forEach, Place.in(path)));
        needed.body(
                body,
                declaration
                        .forEach()
                        .map(forEach -> Place.in(path).repeated(new Repetition.ForEach(forEach)))
                        .orElse(Place.in(path)));
        providers.put(
                block,
                new CompiledProvider(block, schema, Optional.of(declaration), Optional.of(body), problems.toList()));
    }

    private void resource(CompiledResource resource) {
        ResourceDeclaration declaration = resource.declaration();
        Vertex vertex = new Vertex.OfResource(resource.block());
        Place outside = Place.in(vertex.module());
        Place inside = outside.repeated(declaration.repetition());
        Needs needed = add(vertex, declaration.range(), diagnostics);

        ProviderBlock provider = resource.provider().block();
        if (providers.putIfAbsent(
                        provider,
                        new CompiledProvider(
                                provider,
                                schemas.apply(provider.source()).configuration(),
                                Optional.empty(),
                                Optional.empty(),
                                List.of()))
                == null) {
            needs.put(new Vertex.OfProvider(provider), Set.of());
        }
        needed.vertex(new Vertex.OfProvider(provider));
        declaration.provider().key().ifPresent(key -> needed.expression(key, inside));
        declaration.repetition().argument().ifPresent(argument -> needed.expression(argument, outside));
        needed.body(resource.body(), inside);
        needed.conditions(resource.lifecycle().preconditions(), inside);
        needed.conditions(resource.lifecycle().postconditions(), inside.withSelf(resource.schema()));
        resource.meta().ifPresent(meta -> needed.body(meta, outside));
        List<Vertex> awaited = new ArrayList<>(needed.found().stream()
                .map(Need::vertex)
                .filter(Vertex.OfResource.class::isInstance)
                .toList());
        awaited.addAll(needed.dependsOn(declaration.dependsOn(), vertex.module()));
        awaitedByReads.put(vertex, awaited);

        resource.lifecycle().replaceTriggeredBy().forEach(trigger -> needed.expression(trigger, inside));
        resource.provisioners()
                .forEach(provisioner -> needed.provisioner(provisioner.body(), inside.withSelf(resource.schema())));
        Connections.gather(declaration, needed, inside.withSelf(resource.schema()), diagnostics);
        for (Import request : resource.imports()) {
            Place root = Place.in(ModulePath.ROOT);
            request.forEach().ifPresent(forEach -> needed.expression(forEach, root));
            Place each = request.forEach()
                    .map(forEach -> root.repeated(new Repetition.ForEach(forEach)))
                    .orElse(root);
            needed.expression(request.id(), each);
            diagnostics.attempt(() -> Addressing.keys(request.to()).forEach(key -> needed.expression(key, each)));
        }
    }

    private Needs add(Vertex vertex, SourceRange range, Diagnostics sink) {
        return add(vertex, vertex.module(), range, sink);
    }

    /** What is in a called module comes after its entry and before its exit. */
    private Needs add(Vertex vertex, ModulePath within, SourceRange range, Diagnostics sink) {
        Needs needed = new Needs(tree, checker, sink, vertex);
        needs.put(vertex, needed.found());
        ranges.put(vertex, range);
        if (!within.isRoot()) {
            needed.vertex(new Vertex.ModuleEntry(within));
            Objects.requireNonNull(needs.get(new Vertex.ModuleExit(within))).add(Need.whole(vertex));
        }
        return needed;
    }

    private Diagnostic cycle(Set<Vertex> members) {
        List<Vertex> sorted =
                members.stream().sorted(Comparator.comparing(Vertex::describe)).toList();
        Diagnostic error = Diagnostic.error(
                "Cycle: " + sorted.stream().map(Vertex::describe).collect(Collectors.joining(", ")),
                "These depend on each other, so none can go first. Remove one of the references between them.");
        return sorted.stream()
                .map(ranges::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(error::at)
                .orElse(error);
    }
}
