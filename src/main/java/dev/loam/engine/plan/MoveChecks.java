package dev.loam.engine.plan;

import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.address.Target;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.eval.Evaluation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What makes {@code moved} blocks wrong. It takes a finished walk to know which instances are declared. */
record MoveChecks(Draft draft, Diagnostics diagnostics) {
    void run() {
        Map<Target, Target> destinations = new HashMap<>();
        Map<Target, Target> sources = new HashMap<>();
        for (Move move : Moves.declared(draft.graph.tree())) {
            SourceRange range = move.block().range();
            for (ModuleInstance base : draft.evaluation.instancesOf(move.module())) {
                Target from = Move.within(base, move.block().from());
                Target to = Move.within(base, move.block().to());
                if (from.equals(to)) {
                    diagnostics.error(
                            range, "Redundant move statement", "This block moves %s to where it is.".formatted(from));
                } else if (isDeclared(from, move.movesAllInstances())) {
                    diagnostics.error(
                            range,
                            "Moved object still exists",
                            "This block moves %s to %s, but the former is still declared. Declare it under its new address instead."
                                    .formatted(from, to));
                } else if (!destinations.computeIfAbsent(from, _ -> to).equals(to)) {
                    diagnostics.error(
                            range,
                            "Ambiguous move statements",
                            "%s cannot move both to %s and to %s.".formatted(from, destinations.get(from), to));
                } else if (!sources.computeIfAbsent(to, _ -> from).equals(from)) {
                    diagnostics.error(
                            range,
                            "Ambiguous move statements",
                            "%s and %s cannot both move to %s.".formatted(sources.get(to), from, to));
                }
            }
        }
        draft.moves.origins().forEach((to, from) -> {
            if (!draft.selection.includes(to) && to.resource().isManaged()) {
                diagnostics.add(Diagnostic.error(
                        "Moved resource instances excluded by targeting",
                        "%s has moved to %s, so a plan cannot leave it out. Include it, or plan everything."
                                .formatted(from, to)));
            }
        });
    }

    private boolean isDeclared(Target target, boolean anyInstance) {
        Evaluation evaluation = draft.evaluation;
        if (target.resource().isPresent()) {
            ResourceInstance instance =
                    new ResourceInstance(target.module(), target.resource().get(), target.key());
            return anyInstance
                    ? evaluation.exists(target.module())
                            && draft.graph.resources().containsKey(instance.block())
                    : evaluation.exists(instance);
        }
        List<ModuleInstance.Step> steps = target.module().steps();
        return anyInstance
                ? evaluation.exists(new ModuleInstance(steps.subList(0, steps.size() - 1)))
                        && draft.graph
                                .tree()
                                .modules()
                                .containsKey(target.module().path())
                : evaluation.exists(target.module());
    }
}
