package dev.loam.engine.plan;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.Need;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.graph.Dag;
import dev.loam.engine.graph.DagBuilder;
import dev.loam.engine.plan.ApplyStep.Barrier;
import dev.loam.engine.plan.ApplyStep.Converge;
import dev.loam.engine.plan.ApplyStep.Destroy;
import dev.loam.engine.plan.ApplyStep.Evaluate;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Orders a plan's changes: creates, updates and reads by the configuration's references; destroys by {@link DestroyOrder}. */
final class ApplyGraphBuilder {
    private record AllChanges() {}

    private final BlockGraph graph;
    private final DagBuilder<ApplyStep> steps = new DagBuilder<>();
    private final List<DestroyOrder.Member> members = new ArrayList<>();

    private ApplyGraphBuilder(BlockGraph graph) {
        this.graph = graph;
    }

    /**
     * @param walked the vertices that the plan evaluated
     * @param stillNeeded blocks whose deposed objects must outlive this round, because their dependents were put off
     */
    static Schedule build(
            BlockGraph graph,
            Plan plan,
            Set<Vertex> walked,
            Set<ResourceBlock> stillNeeded,
            Map<ResourceInstance, Value> settled) {
        boolean destroying = plan.options().mode() == PlanOptions.Mode.DESTROY;
        ApplyGraphBuilder builder = new ApplyGraphBuilder(graph);
        List<ResourceChange> changes = plan.changes().stream()
                .filter(change -> change.action() != Action.NO_OP)
                .toList();
        Set<Vertex> evaluated = new LinkedHashSet<>(destroying ? Set.of() : walked);
        evaluated.addAll(graph.order()
                .withAncestors(changes.stream()
                        .filter(change -> change.action().deletes())
                        .map(change -> new Vertex.OfProvider(change.provider().block()))
                        .filter(graph.order()::contains)
                        .toList()));
        evaluated.forEach(builder::evaluate);
        for (ResourceChange change : changes) {
            builder.change(
                    change, Optional.ofNullable(plan.refreshed().objects().get(change.address())), stillNeeded);
        }
        Set<ApplyStep> createdFirst = builder.createdFirst(changes);
        Dag<ApplyStep> steps =
                new DestroyOrder(builder.members, !destroying).complete(builder.steps, ApplyGraphBuilder::cycles);
        return new Schedule(Optional.of(steps), settled, createdFirst);
    }

    /** As in tofu, an object that is applied inherits the setting only from a dependent that is applied after it. */
    private Set<ApplyStep> createdFirst(List<ResourceChange> changes) {
        List<Converge> declared = changes.stream()
                .filter(change -> change.action() == Action.CREATE_THEN_DELETE
                        || ((change.action() == Action.CREATE || change.action() == Action.UPDATE)
                                && graph.resource(change.instance().block())
                                        .lifecycle()
                                        .createBeforeDestroy()))
                .map(change -> new Converge(change.address()))
                .toList();
        return declared.isEmpty()
                ? Set.of()
                : steps.copy().build(ApplyGraphBuilder::cycles).withAncestors(declared);
    }

    private void evaluate(Vertex vertex) {
        Evaluate step = new Evaluate(vertex);
        steps.add(step);
        for (Need need : graph.needsOf(vertex)) {
            steps.waitFor(step, new Evaluate(need.vertex()));
            if (need.vertex() instanceof Vertex.OfResource) {
                steps.waitFor(step, new Barrier(need));
            }
        }
    }

    private void change(ResourceChange change, Optional<StoredObject> stored, Set<ResourceBlock> stillNeeded) {
        ObjectAddress address = change.address();
        ResourceBlock block = address.instance().block();
        Action action = change.action();
        if (action == Action.FORGET) {
            steps.add(new ApplyStep.Forget(address));
            return;
        }
        BlockSet dependencies = stored.map(StoredObject::dependencies)
                .orElseGet(() -> graph.dependencies().of(block));
        if (action != Action.DELETE) {
            Converge step = new Converge(address);
            Vertex vertex = new Vertex.OfResource(block);
            steps.waitFor(step, new Evaluate(vertex));
            steps.waitFor(new Barrier(new Need(vertex, Optional.empty())), step);
            steps.waitFor(
                    new Barrier(new Need(vertex, Optional.of(address.instance().key()))), step);
            for (InstanceKey sibling : graph.resource(block).provisionedAfter()) {
                if (!sibling.equals(address.instance().key())) {
                    steps.waitFor(step, new Barrier(new Need(vertex, Optional.of(sibling))));
                }
            }
            if (graph.resource(block).declaration().check().isPresent()) {
                steps.preferablyWaitFor(step, new Barrier(new AllChanges()));
            } else {
                steps.waitFor(new Barrier(new AllChanges()), step);
            }
            members.add(new DestroyOrder.Member(
                    step, address.instance(), change.provider().block(), dependencies, false));
        }
        if (action.deletes() && !(action == Action.CREATE_THEN_DELETE && stillNeeded.contains(block))) {
            Destroy step = new Destroy(address);
            steps.add(step);
            Vertex provider = new Vertex.OfProvider(change.provider().block());
            if (graph.order().contains(provider)) {
                steps.waitFor(step, new Evaluate(provider));
            }
            boolean last = action == Action.CREATE_THEN_DELETE
                    || address.deposed().isPresent()
                    || (action == Action.DELETE && stored.orElseThrow().createBeforeDestroy());
            members.add(new DestroyOrder.Member(
                    step, address.instance(), change.provider().block(), dependencies, last));
        }
    }

    private static DiagnosticException cycles(List<Set<ApplyStep>> cycles) {
        return new DiagnosticException(
                cycles.stream().map(ApplyGraphBuilder::cycle).toList());
    }

    private static Diagnostic cycle(Set<ApplyStep> members) {
        String names = members.stream()
                .flatMap(step -> switch (step) {
                    case Evaluate(Vertex vertex) -> Stream.of(vertex.describe());
                    case Converge(ObjectAddress address) -> Stream.of(address.toString());
                    case Destroy(ObjectAddress address) -> Stream.of(address + " (destroy)");
                    case ApplyStep.Forget _, Barrier _ -> Stream.<String>empty();
                })
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return Diagnostic.error(
                "Cycle: " + names,
                "No order of these changes respects both the stored dependencies and the configured ones. Change the references in one step, and replace or remove the objects in the next.");
    }
}
