package dev.loam.engine.plan;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.graph.Dag;
import dev.loam.engine.graph.DagBuilder;
import dev.loam.engine.plan.ApplyStep.Barrier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The edges that stored dependencies give. An object is destroyed before what it depends on is destroyed or changed, and
 * before what depends on it is changed. Under create-before-destroy it is destroyed after those changes instead.
 */
final class DestroyOrder {
    /** @param last whether this is a destroy under create-before-destroy */
    record Member(
            ApplyStep step, ResourceInstance instance, ProviderBlock provider, BlockSet dependencies, boolean last) {
        boolean destroys() {
            return step instanceof ApplyStep.Destroy;
        }
    }

    /**
     * The members of one block that any edge treats alike.
     *
     * @param module present for the view from the same module, where only the same instance of it counts
     */
    private record Group(
            ResourceBlock block,
            Optional<ModuleInstance> module,
            ProviderBlock provider,
            boolean destroys,
            boolean last) {}

    private record View(ResourceBlock block, Optional<ModuleInstance> module) {}

    private record Gate(Group group, boolean before) {}

    /** A layer of dependencies, for all dependents to which it means the same edges. */
    private record Layer(BlockSet blocks, ModuleInstance module, boolean destroys, boolean last, boolean before) {}

    private final List<Member> members;
    private final boolean mayDropEdges;
    private final Map<View, Map<Group, List<ApplyStep>>> groups = new HashMap<>();

    /** @param mayDropEdges whether an edge between two providers' objects gives way if it closes a cycle */
    DestroyOrder(List<Member> members, boolean mayDropEdges) {
        this.members = members;
        this.mayDropEdges = mayDropEdges;
    }

    /** Adds the edges and builds the graph. Dependents share their edges, unless that closes a cycle: then each may lose its own. */
    Dag<ApplyStep> complete(DagBuilder<ApplyStep> steps, Function<List<Set<ApplyStep>>, RuntimeException> onCycles) {
        if (members.stream().noneMatch(Member::destroys)) {
            return steps.build(onCycles);
        }
        Map<ResourceInstance, ApplyStep> successors = new HashMap<>();
        for (Member member : members) {
            join(member, Optional.empty());
            join(member, Optional.of(member.instance().module()));
            if (!member.destroys()) {
                successors.put(member.instance(), member.step());
            }
        }
        for (Member member : members) {
            ApplyStep successor = member.destroys() ? successors.get(member.instance()) : null;
            if (successor != null) {
                steps.waitFor(member.last() ? member.step() : successor, member.last() ? successor : member.step());
            }
        }
        DagBuilder<ApplyStep> shared = steps.copy();
        members.forEach(member -> addSharedEdges(shared, member));
        return shared.buildIfAcyclic().orElseGet(() -> {
            members.forEach(member -> addOwnEdges(steps, member));
            return steps.build(onCycles);
        });
    }

    private void addSharedEdges(DagBuilder<ApplyStep> steps, Member member) {
        ModuleInstance module = member.instance().module();
        ApplyStep leader = member.step();
        ApplyStep follower = member.step();
        boolean isNew = true;
        for (BlockSet layer = member.dependencies(); isNew && !layer.isEmpty(); layer = layer.base()) {
            Barrier before = new Barrier(new Layer(layer, module, member.destroys(), member.last(), true));
            Barrier after = new Barrier(new Layer(layer, module, member.destroys(), member.last(), false));
            isNew = steps.add(before);
            steps.waitFor(before, leader);
            steps.waitFor(follower, after);
            if (isNew) {
                layer.added().forEach(added -> order(steps, member, added.block(), before, after, false));
            }
            leader = before;
            follower = after;
        }
    }

    private void addOwnEdges(DagBuilder<ApplyStep> steps, Member member) {
        member.dependencies()
                .blocks()
                .filter(block -> !block.equals(member.instance().block()))
                .forEach(block -> order(steps, member, block, member.step(), member.step(), mayDropEdges));
    }

    private void join(Member member, Optional<ModuleInstance> module) {
        ResourceBlock block = member.instance().block();
        groups.computeIfAbsent(new View(block, module), _ -> new LinkedHashMap<>())
                .computeIfAbsent(
                        new Group(block, module, member.provider(), member.destroys(), member.last()),
                        _ -> new ArrayList<>())
                .add(member.step());
    }

    /** The leader and the follower stand for the dependent, where it goes first and where it goes second. */
    private void order(
            DagBuilder<ApplyStep> steps,
            Member dependent,
            ResourceBlock block,
            ApplyStep leader,
            ApplyStep follower,
            boolean mayDrop) {
        ModuleInstance module = dependent.instance().module();
        View view =
                new View(block, Optional.of(module).filter(_ -> block.module().equals(module.path())));
        groups.getOrDefault(view, Map.of()).forEach((dependency, grouped) -> {
            if (!dependent.destroys() && !dependency.destroys()) {
                return;
            }
            boolean dependentFirst =
                    dependent.destroys() ? dependency.destroys() || !dependent.last() : dependency.last();
            Barrier gate = new Barrier(new Gate(dependency, dependentFirst));
            if (steps.add(gate)) {
                grouped.forEach(step -> steps.waitFor(dependentFirst ? step : gate, dependentFirst ? gate : step));
            }
            ApplyStep later = dependentFirst ? gate : follower;
            ApplyStep earlier = dependentFirst ? leader : gate;
            if (mayDrop && dependent.destroys() && !dependent.provider().equals(dependency.provider())) {
                steps.preferablyWaitFor(later, earlier);
            } else {
                steps.waitFor(later, earlier);
            }
        });
    }
}
