package dev.loam.engine.render;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.Addressing;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.analysis.Reference;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.value.ValuePath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The attributes of resources that the changes of a plan are computed from, found by following references. */
final class RelevantAttributes {
    record Attribute(ResourceInstance resource, ValuePath path) {}

    /** One reference, as one module instance has it. */
    private record Use(ModuleInstance module, Expression.Traversal traversal) {}

    private final BlockGraph graph;
    private final Set<ModuleInstance> modules = new HashSet<>();
    private final Deque<Use> pending = new ArrayDeque<>();
    private final Set<List<Object>> followed = new HashSet<>();
    private final Set<Attribute> found = new LinkedHashSet<>();

    private RelevantAttributes(BlockGraph graph) {
        this.graph = graph;
    }

    static Set<Attribute> of(Plan plan, BlockGraph graph) {
        RelevantAttributes search = new RelevantAttributes(graph);
        search.meet(ModuleInstance.ROOT);
        plan.changes().forEach(change -> search.meet(change.instance().module()));
        plan.refreshed()
                .objects()
                .keySet()
                .forEach(address -> search.meet(address.instance().module()));
        plan.changes().stream()
                .filter(change -> change.action() != Action.NO_OP)
                .forEach(change -> search.arguments(change.instance(), Optional.empty()));
        plan.outputs().stream()
                .filter(output -> output.action() != Action.NO_OP)
                .forEach(output -> search.output(ModuleInstance.ROOT, output.name()));
        // The outputs of called modules are not stored, so to tofu they are new in every plan.
        search.modules.stream().filter(module -> !module.isRoot()).sorted().forEach(search::outputs);
        while (!search.pending.isEmpty()) {
            search.follow(search.pending.pop());
        }
        return search.found;
    }

    /** A plan shows the instances of a repeated module only through their resources. */
    private void meet(ModuleInstance module) {
        if (graph.tree().modules().containsKey(module.path()) && modules.add(module)) {
            if (!module.isRoot()) {
                meet(parent(module));
            }
            graph.tree().module(module.path()).calls().values().stream()
                    .filter(call -> call.repetition() instanceof Repetition.Single)
                    .forEach(call -> meet(module.child(call.name(), InstanceKey.NONE)));
        }
    }

    private void follow(Use use) {
        ModuleInstance module = use.module();
        Expression.Traversal traversal = use.traversal();
        if (!followed.add(List.of(module, Expressions.text(traversal)))) {
            return;
        }
        ModuleDefinition definition = graph.tree().module(module.path());
        switch (Reference.of(traversal)) {
            case Reference.ToLocal(String name) ->
                add(
                        module,
                        Objects.requireNonNull(definition.locals().get(name)).expression());
            case Reference.ToVariable(String name)
            when !module.isRoot() ->
                Optional.ofNullable(graph.tree().call(module.path()).arguments().get(name))
                        .ifPresent(argument -> add(parent(module), argument.expression()));
            case Reference.ToResource(Resource resource, int steps) ->
                resource(
                        module,
                        resource,
                        traversal.steps().subList(steps, traversal.steps().size()));
            default -> {}
        }
    }

    private void resource(ModuleInstance module, Resource resource, List<Expression.Step> steps) {
        Optional<InstanceKey> key = steps.isEmpty() || !(steps.getFirst() instanceof Expression.Step.Key step)
                ? Optional.empty()
                : InstanceKey.of(step.key());
        List<Expression.Step> rest = steps.subList(key.isPresent() ? 1 : 0, steps.size());
        ResourceInstance instance = new ResourceInstance(module, resource, key.orElse(InstanceKey.NONE));
        found.add(new Attribute(instance, Addressing.path(rest)));
        arguments(
                instance,
                !rest.isEmpty() && rest.getFirst() instanceof Expression.Step.Attribute first
                        ? Optional.of(first.name())
                        : Optional.empty());
    }

    /** One argument of the resource, or all. */
    private void arguments(ResourceInstance instance, Optional<String> name) {
        CompiledResource resource = graph.resources().get(instance.block());
        if (resource != null && followed.add(List.of(instance.module(), instance.resource(), name))) {
            name.map(resource.body()::traversalsOf)
                    .orElseGet(resource.body()::traversals)
                    .forEach(traversal -> pending.add(new Use(instance.module(), traversal)));
        }
    }

    private void outputs(ModuleInstance module) {
        graph.tree().module(module.path()).outputs().keySet().forEach(name -> output(module, name));
    }

    private void output(ModuleInstance module, String name) {
        Optional.ofNullable(graph.tree().module(module.path()).outputs().get(name))
                .ifPresent(output -> add(module, output.expression()));
    }

    private void add(ModuleInstance module, Expression expression) {
        Expressions.traversals(expression).forEach(traversal -> pending.add(new Use(module, traversal)));
    }

    private static ModuleInstance parent(ModuleInstance module) {
        return new ModuleInstance(module.steps().subList(0, module.steps().size() - 1));
    }
}
