package dev.loam.engine.analysis;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.graph.Dag;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which resource blocks each vertex depends on, through any chain of references, from one pass over the graph. */
public final class Dependencies {
    private final List<ResourceBlock> blocks;
    private final Map<ResourceBlock, Integer> indexes = new HashMap<>();
    private final Map<Vertex, BitSet> ancestors = new HashMap<>();
    private final List<ResourceBlock> declaredCreatedFirst;
    private final Map<Vertex, Set<ModulePath>> wholeModules = new HashMap<>();
    private final Dag<Vertex> order;
    private final Map<Vertex, List<Vertex>> awaitedByReads;
    private final Map<Vertex, BlockSet> sets = new HashMap<>();

    /** @param awaitedByReads for a resource, the resources that it names and its {@code depends_on}; for a module entry, the latter */
    Dependencies(
            Dag<Vertex> order,
            Map<ResourceBlock, CompiledResource> resources,
            Map<Vertex, List<Vertex>> awaitedByReads) {
        this.order = order;
        this.awaitedByReads = awaitedByReads;
        this.blocks = resources.keySet().stream()
                .sorted(Comparator.comparing(ResourceBlock::toString))
                .toList();
        blocks.forEach(block -> indexes.put(block, indexes.size()));
        List<BlockSet.Member> members = blocks.stream().map(BlockSet.Member::of).toList();
        for (Vertex vertex : order.vertices()) {
            BitSet before = new BitSet();
            Set<ModulePath> modules =
                    new HashSet<>(vertex instanceof Vertex.ModuleExit ? Set.of(vertex.module()) : Set.of());
            for (Vertex prerequisite : order.prerequisites(vertex)) {
                before.or(ancestorsOf(prerequisite));
                modules.addAll(wholeModulesOf(prerequisite));
                if (prerequisite instanceof Vertex.OfResource(ResourceBlock block)) {
                    before.set(index(block));
                }
            }
            ancestors.put(vertex, before);
            Optional<Vertex> largest = order.prerequisites(vertex).stream()
                    .max(Comparator.comparingInt(earlier -> of(earlier).size()));
            BitSet added = (BitSet) before.clone();
            largest.map(this::ancestorsOf).ifPresent(added::andNot);
            sets.put(
                    vertex,
                    largest.map(this::of)
                            .orElse(BlockSet.EMPTY)
                            .plus(added.stream().mapToObj(members::get).toList()));
            wholeModules.put(vertex, Set.copyOf(modules));
        }
        this.declaredCreatedFirst = resources.values().stream()
                .filter(resource -> resource.lifecycle().createBeforeDestroy())
                .map(CompiledResource::block)
                .toList();
    }

    /** As the state stores them. */
    public BlockSet of(ResourceBlock block) {
        return of(new Vertex.OfResource(block));
    }

    public BlockSet of(Vertex vertex) {
        return Objects.requireNonNull(sets.get(vertex));
    }

    /** The modules on which it depends as a whole, and so on objects in them that are no longer declared. */
    public Set<ModulePath> wholeModulesOf(Vertex vertex) {
        return Objects.requireNonNull(wholeModules.get(vertex));
    }

    /** The blocks with {@code create_before_destroy}, of those that a plan covers, and all that they depend on. */
    public Set<ResourceBlock> createdFirst(Set<Vertex> covered) {
        BitSet found = new BitSet();
        declaredCreatedFirst.stream()
                .map(Vertex.OfResource::new)
                .filter(covered::contains)
                .forEach(vertex -> {
                    found.set(index(vertex.block()));
                    found.or(ancestorsOf(vertex));
                });
        return found.stream().mapToObj(blocks::get).collect(Collectors.toUnmodifiableSet());
    }

    /**
     * The managed resources whose pending changes put off the read of a data source or an ephemeral resource.
     *
     * @param undeclaredIn gives the blocks in some modules that only the state has
     */
    public List<ResourceBlock> awaitedBy(
            CompiledResource resource, Function<Set<ModulePath>, Stream<ResourceBlock>> undeclaredIn) {
        Vertex reader = new Vertex.OfResource(resource.block());
        List<Vertex> named = new ArrayList<>(awaitedByReads.getOrDefault(reader, List.of()));
        for (ModulePath module = reader.module(); !module.isRoot(); module = module.parent()) {
            named.addAll(awaitedByReads.getOrDefault(new Vertex.ModuleEntry(module), List.of()));
        }
        BitSet awaited = new BitSet();
        Set<ModulePath> modules = new HashSet<>();
        if (resource.hasConditions()) {
            awaited.or(ancestorsOf(reader));
            modules.addAll(wholeModulesOf(reader));
        }
        for (Vertex vertex : named) {
            if (vertex instanceof Vertex.OfResource(ResourceBlock block)) {
                awaited.set(index(block));
            } else {
                awaited.or(ancestorsOf(vertex));
                modules.addAll(wholeModulesOf(vertex));
            }
        }
        return Stream.concat(awaited.stream().mapToObj(blocks::get), undeclaredIn.apply(modules))
                .filter(block -> block.resource().isManaged())
                .toList();
    }

    /** Each resource with the resources that it reaches without passing another. */
    public Map<ResourceBlock, Set<ResourceBlock>> direct() {
        Map<Vertex, Set<ResourceBlock>> nearest = new HashMap<>();
        for (Vertex vertex : order.vertices()) {
            Set<ResourceBlock> found = new LinkedHashSet<>();
            for (Vertex prerequisite : order.prerequisites(vertex)) {
                found.addAll(
                        prerequisite instanceof Vertex.OfResource(ResourceBlock block)
                                ? Set.of(block)
                                : Objects.requireNonNull(nearest.get(prerequisite)));
            }
            nearest.put(vertex, found);
        }
        Map<ResourceBlock, Set<ResourceBlock>> direct = new LinkedHashMap<>();
        blocks.forEach(block -> direct.put(block, Objects.requireNonNull(nearest.get(new Vertex.OfResource(block)))));
        return direct;
    }

    private BitSet ancestorsOf(Vertex vertex) {
        return Objects.requireNonNull(ancestors.get(vertex));
    }

    private int index(ResourceBlock block) {
        return Objects.requireNonNull(indexes.get(block));
    }
}
