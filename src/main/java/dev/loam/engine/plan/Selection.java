package dev.loam.engine.plan;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.address.Target;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.state.State;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The part of the configuration and the state that targets or excludes leave to a plan. */
final class Selection {
    private final BlockGraph graph;
    private final PlanOptions options;
    private final Set<Vertex> vertices;
    /** In a destroy, the named objects and those that they take with them, or keep alive. */
    private final Set<ResourceInstance> entangled = new HashSet<>();

    Selection(BlockGraph graph, PlanOptions options, State state) {
        if (!options.targets().isEmpty() && !options.excludes().isEmpty()) {
            throw Diagnostic.error("Invalid combination of arguments", "Targets and excludes cannot be used together.")
                    .exception();
        }
        this.graph = graph;
        this.options = options;
        if (isDestroy() && !isWhole()) {
            entangle(state);
        }
        this.vertices = isWhole()
                ? Set.copyOf(graph.order().vertices())
                : serving(options.targets().isEmpty() ? notExcluded() : targeted(), state);
    }

    boolean isWhole() {
        return options.targets().isEmpty() && options.excludes().isEmpty();
    }

    Set<Vertex> vertices() {
        return vertices;
    }

    /** Whether the walk refreshes and plans the instance. */
    boolean includes(ResourceInstance instance) {
        return isWhole() || includes(instance, vertices);
    }

    private boolean includes(ResourceInstance instance, Set<Vertex> selected) {
        ResourceBlock block = instance.block();
        boolean walked = selected.contains(new Vertex.OfResource(block));
        if (options.targets().isEmpty()) {
            return !contains(options.excludes(), instance)
                    && (walked || !graph.resources().containsKey(block));
        }
        return contains(options.targets(), instance) || (walked && !touches(options.targets(), block));
    }

    /** Whether an object that is due for deletion is deleted. */
    boolean deletes(ResourceInstance instance) {
        if (isWhole() || !isDestroy()) {
            return includes(instance);
        }
        return entangled.contains(instance) == options.excludes().isEmpty();
    }

    /** Whether a stored output that the walk gave no value goes away. */
    boolean removesOutput(String name) {
        return isWhole() && (isDestroy() || !graph.tree().root().outputs().containsKey(name));
    }

    private boolean isDestroy() {
        return options.mode() == PlanOptions.Mode.DESTROY;
    }

    private void entangle(State state) {
        Map<ResourceBlock, List<ResourceInstance>> instances = new HashMap<>();
        Map<ResourceBlock, List<ResourceInstance>> dependents = new HashMap<>();
        Map<ResourceInstance, BlockSet> dependencies = new HashMap<>();
        state.objects().forEach((address, object) -> {
            ResourceInstance instance = address.instance();
            dependencies.merge(instance, object.dependencies(), BlockSet::union);
            instances.computeIfAbsent(instance.block(), _ -> new ArrayList<>()).add(instance);
            object.dependencies()
                    .blocks()
                    .forEach(block -> dependents
                            .computeIfAbsent(block, _ -> new ArrayList<>())
                            .add(instance));
        });
        dependencies.keySet().stream()
                .filter(instance -> contains(options.targets(), instance) || contains(options.excludes(), instance))
                .forEach(entangled::add);
        Set<List<Object>> followed = new HashSet<>();
        for (Deque<ResourceInstance> open = new ArrayDeque<>(entangled); !open.isEmpty(); ) {
            ResourceInstance from = open.pop();
            if (followed.add(List.of(from.module(), from.resource()))) {
                Stream<ResourceInstance> linked = options.excludes().isEmpty()
                        ? dependents.getOrDefault(from.block(), List.of()).stream()
                        : dependencies
                                .getOrDefault(from, BlockSet.EMPTY)
                                .blocks()
                                .flatMap(block -> instances.getOrDefault(block, List.of()).stream());
                linked.filter(to -> to.module().equals(from.module())
                                || !to.module().path().equals(from.module().path()))
                        .filter(entangled::add)
                        .forEach(open::push);
            }
        }
    }

    private Stream<ResourceBlock> targeted() {
        return graph.resources().keySet().stream().filter(block -> touches(options.targets(), block));
    }

    /** An exclude with a key leaves the block's other instances in the plan, though not what depends on the block. */
    private Stream<ResourceBlock> notExcluded() {
        List<Target> whole = options.excludes().stream()
                .filter(target -> target.key() instanceof InstanceKey.None
                        && target.module().steps().stream().allMatch(step -> step.key() instanceof InstanceKey.None))
                .toList();
        return graph.resources().keySet().stream()
                .filter(block -> !touches(whole, block)
                        && graph.dependencies()
                                .of(block)
                                .blocks()
                                .noneMatch(dependency -> touches(options.excludes(), dependency)));
    }

    /** These resources, all that they and the objects to delete need, and the outputs that read nothing else; under excludes, such checks too. */
    private Set<Vertex> serving(Stream<ResourceBlock> resources, State state) {
        List<Vertex> roots =
                new ArrayList<>(resources.map(Vertex.OfResource::new).toList());
        Set<Vertex> needed = graph.order().withAncestors(roots);
        state.objects().forEach((address, object) -> {
            Vertex provider = new Vertex.OfProvider(object.provider().block());
            if (graph.order().contains(provider)
                    && (isDestroy() ? deletes(address.instance()) : includes(address.instance(), needed))) {
                roots.add(provider);
            }
        });
        for (Vertex vertex : graph.order().vertices()) {
            if ((vertex instanceof Vertex.OfOutput && vertex.module().isRoot())
                    || (vertex instanceof Vertex.OfCheck && options.targets().isEmpty())) {
                BlockSet read = graph.dependencies().of(vertex);
                if (!read.isEmpty() && read.blocks().map(Vertex.OfResource::new).allMatch(needed::contains)) {
                    roots.add(vertex);
                }
            }
        }
        return graph.order().withAncestors(roots);
    }

    private static boolean touches(List<Target> targets, ResourceBlock block) {
        return targets.stream().anyMatch(target -> target.touches(block));
    }

    private static boolean contains(List<Target> targets, ResourceInstance instance) {
        return targets.stream().anyMatch(target -> target.contains(instance));
    }
}
