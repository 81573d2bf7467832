package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.graph.Dag;
import dev.loam.engine.hcl.Expression;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A configuration compiled against its providers' schemas: what is legal, and in what order. It holds no values, so runs share it. */
public record BlockGraph(
        ModuleTree tree,
        Dag<Vertex> order,
        Map<Vertex, Set<Need>> needs,
        Map<ResourceBlock, CompiledResource> resources,
        Map<ProviderBlock, CompiledProvider> providers,
        Removals removals,
        Dependencies dependencies,
        List<Diagnostic> warnings) {
    public CompiledResource resource(ResourceBlock block) {
        return Objects.requireNonNull(resources.get(block));
    }

    public Set<Need> needsOf(Vertex vertex) {
        return Objects.requireNonNull(needs.get(vertex));
    }

    /** The provider blocks that one of these vertices uses, for a resource or for a function. */
    public Set<ProviderBlock> providersUsedBy(Collection<Vertex> vertices) {
        Set<ProviderBlock> used = new HashSet<>();
        for (Vertex vertex : vertices) {
            for (Need need : vertex instanceof Vertex.ModuleExit ? Set.<Need>of() : needsOf(vertex)) {
                if (need.vertex() instanceof Vertex.OfProvider(ProviderBlock block)) {
                    used.add(block);
                }
            }
        }
        return used;
    }

    public Optional<Removal> removal(ResourceBlock block) {
        return removals.of(block);
    }

    /** What runs before an object of this block is deleted, whether the block is declared or {@code removed}. */
    public List<LocalExec> destroyProvisioners(ResourceBlock block) {
        List<LocalExec> all = resources.containsKey(block)
                ? resource(block).provisioners()
                : removal(block).map(Removal::provisioners).orElse(List.of());
        return all.stream()
                .filter(provisioner -> provisioner.declaration().onDestroy())
                .toList();
    }

    public ProviderFunction providerFunction(Expression.Call call, ModulePath module) {
        return ProviderFunction.of(call, module, tree);
    }
}
