package dev.loam.engine.plan;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.eval.Evaluation;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan in the making. Each instance's entries are written by the one thread that plans it. */
final class Draft {
    final PlanOptions options;
    final Evaluation evaluation;
    final BlockGraph graph;
    final ObjectValues objectValues;
    final Moves.Result moves;
    final Selection selection;
    private final Set<ResourceBlock> createdFirst;

    /** The state as it is refreshed. */
    final Map<ObjectAddress, StoredObject> objects;

    final Map<ObjectAddress, ResourceChange> changes = new ConcurrentHashMap<>();
    final Map<ObjectAddress, ResourceChange> drift = new ConcurrentHashMap<>();
    /** The value of each instance that an apply will not change. */
    final Map<ResourceInstance, Value> settled = new ConcurrentHashMap<>();
    /** The refreshed objects of configured instances. */
    final Map<ResourceInstance, Refresher.Refreshed> claimed = new ConcurrentHashMap<>();

    final Set<Vertex> walked = ConcurrentHashMap.newKeySet();

    private final Map<ResourceBlock, List<ObjectAddress>> storedByBlock;
    private final Map<ModulePath, List<ResourceBlock>> undeclared;
    private final Map<ResourceBlock, Set<ModuleInstance>> pending = new ConcurrentHashMap<>();
    private final Map<ResourceInstance, Boolean> updatedAsWhole = new ConcurrentHashMap<>();

    Draft(PlanOptions options, Evaluation evaluation, Moves.Result moves, Selection selection) {
        this.options = options;
        this.evaluation = evaluation;
        this.graph = evaluation.context().graph();
        this.objectValues = new ObjectValues(evaluation.context().hidesEchoes());
        this.moves = moves;
        this.selection = selection;
        this.objects = new ConcurrentHashMap<>(moves.state().objects());
        this.createdFirst = graph.dependencies().createdFirst(selection.vertices());
        this.storedByBlock = objects.keySet().stream()
                .collect(Collectors.groupingBy(address -> address.instance().block()));
        this.undeclared = storedByBlock.keySet().stream()
                .filter(block -> !graph.resources().containsKey(block))
                .collect(Collectors.groupingBy(ResourceBlock::module));
        undeclared.values().stream().flatMap(List::stream).forEach(this::noteOrphans);
    }

    /** How a block's objects are stored when they need no change. As in tofu, that counts a module's objects that are about to go. */
    ObjectValues.Standing standing(ResourceBlock block, boolean tainted) {
        BlockSet dependencies = graph.dependencies().of(block);
        if (!undeclared.isEmpty()) {
            dependencies = dependencies.union(
                    BlockSet.of(undeclaredIn(graph.dependencies().wholeModulesOf(new Vertex.OfResource(block)))));
        }
        return new ObjectValues.Standing(tainted, dependencies, createdFirst.contains(block));
    }

    Stream<ResourceBlock> undeclaredIn(Set<ModulePath> modules) {
        return modules.stream().flatMap(module -> undeclared.getOrDefault(module, List.of()).stream());
    }

    /** Their deletes are planned after the walk, and count as pending during it. A declared block must have been expanded. */
    void noteOrphans(ResourceBlock block) {
        if (options.mode() == PlanOptions.Mode.NORMAL) {
            storedByBlock.getOrDefault(block, List.of()).stream()
                    .filter(address -> selection.includes(address.instance())
                            && (address.deposed().isPresent() || !evaluation.exists(address.instance())))
                    .forEach(address -> note(address.instance(), Action.DELETE));
        }
    }

    void add(ResourceChange change) {
        changes.put(change.address(), change);
        note(change.instance(), change.action());
    }

    /** Tells what comes later in the walk what is to happen to an instance. */
    void note(ResourceInstance instance, Action action) {
        updatedAsWhole.merge(withoutKey(instance), action == Action.UPDATE || action.replaces(), Boolean::logicalOr);
        if (action != Action.NO_OP) {
            pending.computeIfAbsent(instance.block(), _ -> ConcurrentHashMap.newKeySet())
                    .add(instance.module());
        }
    }

    /** Whether any instance is to be updated or replaced; empty if the resource has none, not even one to delete. */
    Optional<Boolean> isAnyUpdated(ResourceInstance resource) {
        return Optional.ofNullable(updatedAsWhole.get(withoutKey(resource)));
    }

    /** A block in the reader's own module counts only in the reader's instance of it. */
    boolean hasPendingChange(List<ResourceBlock> blocks, Instance reader) {
        return blocks.stream().anyMatch(block -> {
            Set<ModuleInstance> modules = pending.getOrDefault(block, Set.of());
            return block.module().equals(reader.resource().block().module())
                    ? modules.contains(reader.address().module())
                    : !modules.isEmpty();
        });
    }

    private static ResourceInstance withoutKey(ResourceInstance instance) {
        return new ResourceInstance(instance.module(), instance.resource(), InstanceKey.NONE);
    }
}
