package dev.loam.engine.plan;

import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.graph.DagBuilder;
import dev.loam.engine.plan.ApplyStep.Barrier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The edges that stored dependencies give. An object is destroyed before what it depends on is destroyed or changed, and
 * before what depends on it is changed. Under create-before-destroy it is destroyed after those changes instead.
 */
final class DestroyOrder {
    /** @param last whether this is a destroy under create-before-destroy */
    record Member(
            ApplyStep step,
            ResourceInstance instance,
            ProviderBlock provider,
            List<ResourceBlock> dependencies,
            boolean last) {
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

    private final DagBuilder<ApplyStep> steps;
    private final List<Member> members;
    private final boolean mayDropEdges;
    private final Map<View, Map<Group, List<ApplyStep>>> groups = new HashMap<>();

    /** @param mayDropEdges whether an edge between two providers' objects gives way if it closes a cycle */
    DestroyOrder(DagBuilder<ApplyStep> steps, List<Member> members, boolean mayDropEdges) {
        this.steps = steps;
        this.members = members;
        this.mayDropEdges = mayDropEdges;
    }

    void addEdges() {
        if (members.stream().noneMatch(Member::destroys)) {
            return;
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
            ResourceBlock own = member.instance().block();
            for (ResourceBlock dependency : member.dependencies()) {
                View view = new View(
                        dependency,
                        Optional.of(member.instance().module())
                                .filter(_ -> dependency.module().equals(own.module())));
                if (!dependency.equals(own)) {
                    groups.getOrDefault(view, Map.of()).forEach((group, grouped) -> order(member, group, grouped));
                }
            }
        }
    }

    private void join(Member member, Optional<ModuleInstance> module) {
        ResourceBlock block = member.instance().block();
        groups.computeIfAbsent(new View(block, module), _ -> new LinkedHashMap<>())
                .computeIfAbsent(
                        new Group(block, module, member.provider(), member.destroys(), member.last()),
                        _ -> new ArrayList<>())
                .add(member.step());
    }

    private void order(Member dependent, Group dependency, List<ApplyStep> grouped) {
        if (!dependent.destroys() && !dependency.destroys()) {
            return;
        }
        boolean dependentFirst = dependent.destroys() ? dependency.destroys() || !dependent.last() : dependency.last();
        Barrier gate = new Barrier(new Gate(dependency, dependentFirst));
        if (steps.add(gate)) {
            grouped.forEach(step -> steps.waitFor(dependentFirst ? step : gate, dependentFirst ? gate : step));
        }
        ApplyStep later = dependentFirst ? gate : dependent.step();
        ApplyStep earlier = dependentFirst ? dependent.step() : gate;
        if (mayDropEdges && dependent.destroys() && !dependent.provider().equals(dependency.provider())) {
            steps.preferablyWaitFor(later, earlier);
        } else {
            steps.waitFor(later, earlier);
        }
    }
}
