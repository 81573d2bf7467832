package dev.loam.engine.run;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.BlockGraphBuilder;
import dev.loam.engine.cache.Recent;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.eval.RunContext;
import dev.loam.engine.eval.Validator;
import dev.loam.engine.provider.ProviderSchema;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Keeps block graphs and their validation from run to run. Both follow from text and schemas alone, never from values. */
final class Compilations {
    private static final int VERTICES_KEPT = 100_000;
    private static final int VALIDATIONS_KEPT = 20_000;

    /** Schemas compare by identity, and one instance stands for one package. */
    private record GraphKey(String sourceDigest, Map<ProviderSource, ProviderSchema> schemas) {}

    private record Validation(java.lang.ref.WeakReference<BlockGraph> graph, List<Diagnostic> warnings) {}

    private final Recent<GraphKey, BlockGraph> graphs =
            new Recent<>(VERTICES_KEPT, graph -> 10L + graph.order().vertices().size());
    private final Recent<String, Validation> validations = new Recent<>(
            VALIDATIONS_KEPT, validation -> 1L + validation.warnings().size());

    BlockGraph graph(ModuleTree tree, Map<ProviderSource, ProviderSchema> schemas) {
        GraphKey key = new GraphKey(tree.digest(), schemas);
        return graphs.get(key).orElseGet(() -> {
            BlockGraph graph = BlockGraphBuilder.build(tree, source -> Objects.requireNonNull(schemas.get(source)));
            graphs.put(key, graph);
            return graph;
        });
    }

    /** @param scope a provider's verdict can depend on its environment, so it holds for one Stack with one environment */
    List<Diagnostic> validate(RunContext context, String scope) {
        return validations
                .get(scope)
                .filter(earlier -> earlier.graph().refersTo(context.graph()))
                .map(Validation::warnings)
                .orElseGet(() -> {
                    List<Diagnostic> warnings = Validator.validate(context);
                    validations.put(
                            scope, new Validation(new java.lang.ref.WeakReference<>(context.graph()), warnings));
                    return warnings;
                });
    }
}
