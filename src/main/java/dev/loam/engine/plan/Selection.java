package dev.loam.engine.plan;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.address.Target;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.state.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The part of the configuration and the state that targets or excludes leave to a plan. */
final class Selection {
    private final BlockGraph graph;
    private final PlanOptions options;
    private final Set<Vertex> vertices;
    /** In a destroy, the blocks that the named objects take with them, or keep alive. */
    private final Set<ResourceBlock> entangled = new HashSet<>();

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
            return isDestroy()
                    || (!contains(options.excludes(), instance)
                            && (walked || !graph.resources().containsKey(block)));
        }
        return contains(options.targets(), instance)
                || entangled.contains(block)
                || (walked && !touches(options.targets(), block));
    }

    /** Whether an object that is due for deletion is deleted. */
    boolean deletes(ResourceInstance instance) {
        if (isWhole() || !isDestroy()) {
            return includes(instance);
        }
        boolean named = contains(options.targets(), instance)
                || contains(options.excludes(), instance)
                || entangled.contains(instance.block());
        return named == options.excludes().isEmpty();
    }

    /** Whether a stored output that the walk gave no value goes away. */
    boolean removesOutput(String name) {
        return isWhole() && (isDestroy() || !graph.tree().root().outputs().containsKey(name));
    }

    private boolean isDestroy() {
        return options.mode() == PlanOptions.Mode.DESTROY;
    }

    private void entangle(State state) {
        state.objects().forEach((address, object) -> {
            ResourceBlock block = address.instance().block();
            List<ResourceBlock> dependencies = new ArrayList<>(object.dependencies());
            if (graph.resources().containsKey(block)) {
                dependencies.addAll(graph.dependencies().of(block));
            }
            if (contains(options.excludes(), address.instance())) {
                entangled.addAll(dependencies);
            } else if (!touches(options.targets(), block)
                    && dependencies.stream().anyMatch(dependency -> touches(options.targets(), dependency))) {
                entangled.add(block);
            }
        });
    }

    private Stream<ResourceBlock> targeted() {
        return graph.resources().keySet().stream()
                .filter(block -> touches(options.targets(), block) || entangled.contains(block));
    }

    /** An exclude with a key leaves the block's other instances in the plan, though not what depends on the block. */
    private Stream<ResourceBlock> notExcluded() {
        List<Target> whole = options.excludes().stream()
                .filter(target -> target.key() instanceof InstanceKey.None
                        && target.module().steps().stream().allMatch(step -> step.key() instanceof InstanceKey.None))
                .toList();
        return graph.resources().keySet().stream()
                .filter(block -> isDestroy()
                        || (!touches(whole, block)
                                && graph.dependencies().of(block).stream()
                                        .noneMatch(dependency -> touches(options.excludes(), dependency))));
    }

    /** These resources, all that they and the objects to delete need, and the outputs and checks that read nothing else. */
    private Set<Vertex> serving(Stream<ResourceBlock> resources, State state) {
        List<Vertex> roots =
                new ArrayList<>(resources.map(Vertex.OfResource::new).toList());
        Set<Vertex> needed = graph.order().withAncestors(roots);
        state.objects().forEach((address, object) -> {
            Vertex provider = new Vertex.OfProvider(object.provider().block());
            if (graph.order().contains(provider) && includes(address.instance(), needed)) {
                roots.add(provider);
            }
        });
        for (Vertex vertex : graph.order().vertices()) {
            if ((vertex instanceof Vertex.OfOutput && vertex.module().isRoot()) || vertex instanceof Vertex.OfCheck) {
                List<ResourceBlock> read = graph.dependencies().of(vertex);
                if (!read.isEmpty() && read.stream().map(Vertex.OfResource::new).allMatch(needed::contains)) {
                    roots.add(vertex);
                }
            }
        }
        return graph.order().withAncestors(roots);
    }

    private static boolean touches(List<Target> targets, ResourceBlock block) {
        return targets.stream()
                .anyMatch(target -> target.resource()
                        .map(resource ->
                                block.equals(new ResourceBlock(target.module().path(), resource)))
                        .orElseGet(() -> target.module().path().contains(block.module())));
    }

    private static boolean contains(List<Target> targets, ResourceInstance instance) {
        return targets.stream().anyMatch(target -> contains(target, instance));
    }

    private static boolean contains(Target target, ResourceInstance instance) {
        if (target.resource().isPresent()) {
            return target.module().equals(instance.module())
                    && target.resource().get().equals(instance.resource())
                    && (target.key() instanceof InstanceKey.None || target.key().equals(instance.key()));
        }
        List<ModuleInstance.Step> wanted = target.module().steps();
        List<ModuleInstance.Step> actual = instance.module().steps();
        int last = wanted.size() - 1;
        return actual.size() > last
                && wanted.subList(0, last).equals(actual.subList(0, last))
                && wanted.get(last).call().equals(actual.get(last).call())
                && (wanted.get(last).key() instanceof InstanceKey.None
                        || wanted.get(last).key().equals(actual.get(last).key()));
    }
}
