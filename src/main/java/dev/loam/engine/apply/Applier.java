package dev.loam.engine.apply;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.Output;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.eval.CheckResult;
import dev.loam.engine.eval.Evaluation;
import dev.loam.engine.eval.Guard;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.eval.Phase;
import dev.loam.engine.eval.RunContext;
import dev.loam.engine.graph.Tasks;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.ApplyStep;
import dev.loam.engine.plan.DataReader;
import dev.loam.engine.plan.ObjectValues;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** Follows a plan's schedule. A failure skips the steps that wait for it; all others finish and are recorded. */
public final class Applier {
    private final Applying run;
    private final Evaluation evaluation;
    private final Plan plan;

    private final Guard guard;
    private final Map<ObjectAddress, ResourceChange> changes;
    private final Map<ProviderBlock, Set<ProviderInstance>> neededProviders;
    private final Map<ResourceInstance, Instance> instances = new ConcurrentHashMap<>();

    private Applier(Applying run, Plan plan, Guard guard) {
        this.run = run;
        this.evaluation = run.evaluation();
        this.plan = plan;

        this.guard = guard;
        this.changes = plan.changes().stream()
                .filter(change -> change.action() != Action.NO_OP)
                .collect(Collectors.toMap(ResourceChange::address, change -> change));
        this.neededProviders = changes.values().stream()
                .filter(change -> change.action() != Action.FORGET)
                .map(ResourceChange::provider)
                .collect(Collectors.groupingBy(ProviderInstance::block, Collectors.toSet()));
    }

    public static ApplyResult apply(
            RunContext context, Planner.Result planned, StateRecorder recorder, ApplyListener listener) {
        Plan plan = planned.plan();
        Diagnostics diagnostics = new Diagnostics();
        Guard guard = new Guard(diagnostics);
        Ledger ledger = new Ledger(recorder, plan.refreshed());
        Map<String, Value> outputs = new HashMap<>();
        AtomicReference<List<CheckResult>> checks = new AtomicReference<>(plan.checks());
        Map<ProviderInstance, Value> configurations = new HashMap<>(plan.providerConfigurations());
        planned.schedule()
                .steps()
                .ifPresentOrElse(
                        steps -> guard.attempt(() -> "", () -> {
                            try (Evaluation evaluation = new Evaluation(
                                    context,
                                    new Evaluation.Inputs(
                                            Phase.APPLY,
                                            plan.variables(),
                                            Optional.of(plan.options().time()),
                                            plan.refreshed()),
                                    diagnostics)) {
                                plan.providerConfigurations().forEach(evaluation.providers()::revive);
                                Applying run = new Applying(
                                        evaluation,
                                        planned.schedule(),
                                        ledger,
                                        new ObjectValues(context.hidesEchoes()),
                                        listener);
                                steps.walk(new Applier(run, plan, guard)::take);
                                outputs.putAll(evaluation.outputs());
                                if (plan.options().mode() == PlanOptions.Mode.NORMAL) {
                                    checks.set(evaluation.checks().results());
                                }
                                configurations.putAll(evaluation.providers().configurations());
                            }
                        }),
                        () -> plan.outputs().forEach(output -> outputs.put(output.name(), output.after())));
        recorder.recordChecks(CheckResult.encode(Objects.requireNonNull(checks.get())));
        State state = ledger.finish(storedOutputs(context.graph().tree().root(), plan, outputs), guard);
        return new ApplyResult(state, Map.copyOf(outputs), Map.copyOf(configurations), diagnostics.toList());
    }

    private static Map<String, StoredOutput> storedOutputs(
            ModuleDefinition root, Plan plan, Map<String, Value> evaluated) {
        Map<String, StoredOutput> stored = new HashMap<>(plan.refreshed().outputs());
        plan.outputs().stream()
                .filter(output -> output.action() == Action.DELETE)
                .forEach(output -> stored.remove(output.name()));
        evaluated.forEach((name, value) -> {
            Output declared = Objects.requireNonNull(root.outputs().get(name));
            Value bare = Values.unknownAsNull(Marks.strip(value));
            stored.compute(
                    name,
                    (_, _) -> bare.isNull()
                            ? null
                            : new StoredOutput(bare, declared.sensitive(), declared.deprecation()));
        });
        return Map.copyOf(stored);
    }

    private boolean take(ApplyStep step) {
        return switch (step) {
            case ApplyStep.Barrier _ -> true;
            case ApplyStep.Evaluate(Vertex vertex) -> evaluate(vertex);
            case ApplyStep.Converge(ObjectAddress address) ->
                guard.attempt(address::toString, () -> converge(change(address)));
            case ApplyStep.Destroy(ObjectAddress address) ->
                guard.attempt(address::toString, new Destroyer(run, change(address))::destroy);
            case ApplyStep.Forget(ObjectAddress address) ->
                guard.attempt(address::toString, () -> {
                    evaluation.context().cancellation().check();
                    run.listener().started(address, Action.FORGET);
                    run.ledger().put(address, Optional.empty());
                    run.listener().finished(address, Action.FORGET, true);
                });
        };
    }

    private boolean evaluate(Vertex vertex) {
        int threads = evaluation.context().parallelism();
        if (vertex instanceof Vertex.OfResource(ResourceBlock block)) {
            List<Instance> expanded = new ArrayList<>();
            if (!guard.attempt(
                    block::toString,
                    () -> expanded.addAll(
                            evaluation.expand(evaluation.context().graph().resource(block))))) {
                return false;
            }
            return Tasks.forEach(
                    expanded,
                    block.resource().mode() == Resource.Mode.EPHEMERAL ? threads : 1,
                    instance -> guard.attempt(instance.address()::toString, () -> prepare(instance)));
        }
        boolean succeeded = evaluation.visit(vertex, guard);
        if (vertex instanceof Vertex.OfProvider(ProviderBlock block)) {
            return Tasks.forEach(
                    List.copyOf(neededProviders.getOrDefault(block, Set.of())),
                    threads,
                    provider -> guard.attempt(
                            provider::toString, () -> evaluation.providers().get(provider)));
        }
        return succeeded;
    }

    private void prepare(Instance instance) {
        boolean normal = plan.options().mode() == PlanOptions.Mode.NORMAL;
        Value settled = run.schedule().settled().get(instance.address());
        if (instance.resource().mode() == Resource.Mode.EPHEMERAL) {
            evaluation.openEphemeral(instance, false);
        } else if (normal && changes.containsKey(ObjectAddress.current(instance.address()))) {
            instances.put(instance.address(), instance);
        } else if (settled != null) {
            instance.publish(settled);
            if (normal && instance.resource().declaration().check().isEmpty()) {
                instance.checkPreconditions();
                instance.checkPostconditions(settled);
            }
        }
    }

    private void converge(ResourceChange change) {
        Instance instance = instances.get(change.instance());
        if (instance == null) {
            throw Diagnostic.error(
                            "Instances changed since the plan",
                            "The count or for_each no longer gives this instance, perhaps because a file has changed. Plan again.")
                    .exception();
        }
        if (change.action() != Action.READ) {
            new Converger(run, instance, change).converge();
        } else if (instance.resource().declaration().check().isEmpty()) {
            read(instance, change);
        } else if (!Guard.leniently(evaluation.warnings(), () -> read(instance, change))) {
            instance.failCheck();
            store(instance, change, Values.unknownAsNull(change.after()));
            instance.publish(change.after());
        }
    }

    private void read(Instance instance, ResourceChange change) {
        instance.checkPreconditions();
        Value configuration = instance.configuration();
        Value value = evaluation.limited(() -> DataReader.read(instance, configuration, run.values()));
        store(instance, change, value);
        instance.publish(value);
        instance.checkPostconditions(value);
    }

    private void store(Instance instance, ResourceChange change, Value value) {
        run.ledger().put(change.address(), Optional.of(DataReader.stored(instance, value, run.values())));
    }

    private ResourceChange change(ObjectAddress address) {
        return Objects.requireNonNull(changes.get(address));
    }
}
