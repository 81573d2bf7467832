package dev.loam.engine.plan;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.eval.CheckResult;
import dev.loam.engine.eval.Evaluation;
import dev.loam.engine.eval.Guard;
import dev.loam.engine.eval.Phase;
import dev.loam.engine.eval.ProviderPool;
import dev.loam.engine.eval.RunContext;
import dev.loam.engine.graph.Tasks;
import dev.loam.engine.plan.PlanOptions.Mode;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Walks the block graph, then deals with the objects that no configured instance has claimed. */
public final class Planner {
    /** @param schedule how to apply the plan */
    public record Result(Plan plan, Schedule schedule) {}

    private final Draft draft;
    private final Diagnostics diagnostics;
    private final Diagnostics deferred = new Diagnostics();
    /** A destroy needs only the providers, so an error elsewhere counts only if one of them turns out to be missing. */
    private final Diagnostics tolerated = new Diagnostics();

    private final Guard guard;
    private final Set<ProviderBlock> usedProviders;

    private Planner(Draft draft, Diagnostics diagnostics) {
        this.draft = draft;
        this.diagnostics = diagnostics;
        this.guard = new Guard(diagnostics, draft.options.rounds() && !isDestroy() ? deferred : diagnostics);
        this.usedProviders = draft.graph.providersUsedBy(draft.selection.vertices());
    }

    /** Throws a {@link DiagnosticException} with all errors. */
    public static Result plan(RunContext context, Map<String, Value> variables, Snapshot stored, PlanOptions options) {
        Diagnostics diagnostics = new Diagnostics();
        ModuleTree tree = context.graph().tree();
        if (options.mode() != Mode.DESTROY) {
            tree.requireFiles();
        }
        Moves.Result moves = Moves.apply(tree, RegistryAliases.resolve(stored.state(), tree), diagnostics);
        Selection selection = new Selection(context.graph(), options, moves.state());
        try (Evaluation evaluation = new Evaluation(
                context,
                new Evaluation.Inputs(
                        options.mode() == Mode.NORMAL ? Phase.PLAN : Phase.REFRESH,
                        variables,
                        Optional.of(options.time()),
                        moves.state()),
                diagnostics)) {
            return new Planner(new Draft(options, evaluation, moves, selection), diagnostics).plan(variables, stored);
        }
    }

    private Result plan(Map<String, Value> variables, Snapshot stored) {
        draft.graph.order().walk(this::visit);
        new MoveChecks(draft, diagnostics).run();
        diagnostics.throwIfErrors();
        Set<ResourceBlock> stillNeeded = neededByWhatIsLeftAlone();
        planOrphans(stillNeeded);
        Map<ResourceInstance, NameCheck> nameChecks =
                draft.options.preflight() && !diagnostics.hasErrors() ? NameChecks.run(draft) : Map.of();
        guard.attempt(() -> "", draft.evaluation.context().cancellation()::check);
        diagnostics.throwIfErrors();
        warnOfOptions();

        Plan plan = new Plan(
                draft.options,
                stored,
                new State(Map.copyOf(draft.objects), stored.state().outputs()),
                sorted(draft.changes),
                OutputPlanner.plan(draft),
                isDestroy()
                        ? CheckResult.unreached(draft.evaluation.checks().results())
                        : draft.evaluation.checks().results(),
                sorted(draft.drift),
                deferred.toList(),
                nameChecks,
                draft.evaluation.providers().configurations(),
                variables,
                diagnostics.toList());
        return new Result(
                plan,
                plan.hasChanges()
                        ? ApplyGraphBuilder.build(draft.graph, plan, draft.walked, stillNeeded, draft.settled)
                        : new Schedule(Optional.empty(), Map.of(), Set.of()));
    }

    private boolean visit(Vertex vertex) {
        if (!draft.selection.vertices().contains(vertex)) {
            return false;
        }
        Guard chosen = isDestroy()
                        && !(vertex instanceof Vertex.OfVariable
                                && vertex.module().isRoot())
                ? new Guard(tolerated)
                : guard;
        boolean succeeded = vertex instanceof Vertex.OfResource(ResourceBlock block)
                ? new ResourcePlanner(draft, draft.graph.resource(block)).plan(chosen)
                : draft.evaluation.visit(vertex, chosen);
        if (vertex instanceof Vertex.OfProvider(ProviderBlock block) && usedProviders.contains(block)) {
            succeeded = start(block, chosen);
        }
        if (succeeded) {
            draft.walked.add(vertex);
        }
        return succeeded;
    }

    /** A destroy starts only those providers that objects turn out to need. */
    private boolean start(ProviderBlock block, Guard chosen) {
        ProviderPool pool = draft.evaluation.providers();
        List<ProviderInstance> instances = new ArrayList<>();
        boolean known = chosen.attempt(
                block::toString,
                () -> pool.instances(block).forEach((key, configuration) -> {
                    if (draft.options.rounds()) {
                        FormerProviders.requireKnown(draft.graph, block.instance(key), configuration);
                    }
                    instances.add(block.instance(key));
                }));
        return known
                && (isDestroy()
                        || Tasks.forEach(
                                instances,
                                draft.evaluation.context().parallelism(),
                                instance -> chosen.attempt(instance::toString, () -> pool.get(instance))));
    }

    /** The blocks on which objects depend that were put off or excluded. Their deletes wait as well. */
    private Set<ResourceBlock> neededByWhatIsLeftAlone() {
        Set<ResourceBlock> needed = new HashSet<>();
        if (deferred.hasErrors()) {
            draft.objects.forEach((address, object) -> {
                if (isPutOff(address.instance().block())) {
                    object.dependencies().blocks().forEach(needed::add);
                }
            });
        }
        return needed;
    }

    private boolean isPutOff(ResourceBlock block) {
        return draft.graph.resources().containsKey(block) && !draft.walked.contains(new Vertex.OfResource(block));
    }

    private void planOrphans(Set<ResourceBlock> stillNeeded) {
        List<ObjectAddress> orphans = new ArrayList<>();
        for (ObjectAddress address : List.copyOf(draft.objects.keySet())) {
            ResourceInstance instance = address.instance();
            boolean unwanted = isDestroy()
                    || ((address.deposed().isPresent() || !draft.evaluation.exists(instance))
                            && !isPutOff(instance.block())
                            && !stillNeeded.contains(instance.block()));
            if (unwanted && draft.selection.deletes(instance)) {
                if (instance.resource().isManaged()) {
                    orphans.add(address);
                } else {
                    draft.objects.remove(address);
                }
            }
        }
        boolean planned = Tasks.forEach(
                orphans,
                draft.evaluation.context().parallelism(),
                address -> guard.attempt(
                        address::toString,
                        () -> draft.evaluation.limited(() -> {
                            new OrphanPlanner(draft, address).plan(Objects.requireNonNull(draft.objects.get(address)));
                            return address;
                        })));
        if (!planned) {
            diagnostics.addAll(tolerated.toList());
        }
    }

    private void warnOfOptions() {
        if (!draft.selection.isWhole()) {
            diagnostics.add(Diagnostic.warning(
                    "Resource targeting is in effect",
                    "This plan leaves out a part of the configuration, so more changes may be pending."));
        }
        draft.options.replace().stream()
                .filter(instance -> !draft.evaluation.exists(instance) && !deferred.hasErrors())
                .forEach(instance -> diagnostics.add(Diagnostic.warning(
                        "Nothing to replace",
                        "The configuration has no instance %s. If the resource has count or for_each, name one of its instances."
                                .formatted(instance))));
    }

    private boolean isDestroy() {
        return draft.options.mode() == Mode.DESTROY;
    }

    private static List<ResourceChange> sorted(Map<ObjectAddress, ResourceChange> changes) {
        return changes.values().stream()
                .sorted(Comparator.comparing(ResourceChange::address))
                .toList();
    }
}
