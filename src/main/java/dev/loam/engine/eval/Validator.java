package dev.loam.engine.eval;

import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.CompiledProvider;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Walks the configuration once with every input unknown, so that a mistake shows even in a block that has no instances. */
public final class Validator {
    private final Evaluation evaluation;
    private final BlockGraph graph;
    private final Guard guard;
    private final Set<ProviderBlock> used;

    private Validator(Evaluation evaluation, Diagnostics diagnostics) {
        this.evaluation = evaluation;
        this.graph = evaluation.context().graph();
        this.guard = new Guard(diagnostics);
        this.used = graph.providersUsedBy(graph.order().vertices());
    }

    /** Returns the warnings, and throws a {@link DiagnosticException} with all errors. */
    public static List<Diagnostic> validate(RunContext context) {
        Diagnostics diagnostics = new Diagnostics();
        diagnostics.addAll(context.graph().warnings());
        try (Evaluation evaluation = new Evaluation(
                context, new Evaluation.Inputs(Phase.VALIDATE, Map.of(), Optional.empty(), State.EMPTY), diagnostics)) {
            context.graph().order().walk(new Validator(evaluation, diagnostics)::visit);
        }
        diagnostics.throwIfErrors();
        return diagnostics.toList();
    }

    private boolean visit(Vertex vertex) {
        if (vertex instanceof Vertex.OfResource(ResourceBlock block)) {
            guard.attempt(
                    block::toString,
                    () -> evaluation.expand(graph.resource(block)).forEach(this::resource));
            // Nothing reads a resource's value here, so what follows it can still be checked.
            return true;
        }
        boolean succeeded = evaluation.visit(vertex, guard);
        if (vertex instanceof Vertex.OfProvider(ProviderBlock block) && used.contains(block)) {
            return guard.attempt(
                    block::toString,
                    () -> provider(Objects.requireNonNull(graph.providers().get(block))));
        }
        return succeeded;
    }

    private void provider(CompiledProvider block) {
        Provider provider = evaluation.providers().unconfigured(block.block().source());
        block.declaration().filter(declaration -> !declaration.isEmpty()).ifPresent(declaration -> {
            Complaints complaints = new Complaints(
                    block.block(), block.body(), Optional.of(declaration.range()), evaluation.warnings());
            evaluation
                    .providers()
                    .instances(block.block())
                    .values()
                    .forEach(configuration ->
                            complaints.accept(provider.validateConfiguration(Marks.strip(configuration))));
        });
    }

    private void resource(Instance instance) {
        CompiledResource resource = instance.resource();
        Value configuration = Marks.strip(instance.configuration());
        Provider provider =
                evaluation.providers().unconfigured(resource.provider().block().source());
        instance.complaints()
                .accept(evaluation.limited(() -> provider.validate(resource.mode(), resource.type(), configuration)));
        Scope withSelf = instance.scope().with(Map.of("self", Value.UNKNOWN));
        resource.provisioners().forEach(provisioner -> provisioner.body().evaluate(withSelf));
        Stream.concat(resource.lifecycle().preconditions().stream(), resource.lifecycle().postconditions().stream())
                .forEach(condition -> {
                    Required.value(condition.condition(), withSelf, Type.BOOL, "Invalid condition result");
                    Evaluator.evaluate(condition.errorMessage(), withSelf);
                });
    }
}
