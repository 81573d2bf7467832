package dev.loam.engine.plan;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModuleInstance.Step;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.address.Target;
import dev.loam.engine.config.Moved;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A {@code moved} block, which holds in every instance of the module that declares it. */
record Move(ModulePath module, Moved block) {
    /** A resource block or a module call. */
    record Named(ModulePath module, Optional<Resource> resource) {}

    Named named(Target end) {
        return new Named(absolute(end).module().path(), end.resource());
    }

    /** Empty if the end stands for all instances. */
    Optional<InstanceKey> key(Target end) {
        return movesAllInstances() ? Optional.empty() : Optional.of(lastKey(end));
    }

    /** With a key on neither end, all the instances move and keep their keys. */
    boolean movesAllInstances() {
        return lastKey(block.from()) instanceof InstanceKey.None && lastKey(block.to()) instanceof InstanceKey.None;
    }

    /** Where the instance goes, if this block moves it. */
    Optional<ResourceInstance> destination(ResourceInstance instance) {
        return translate(instance, block.from(), block.to());
    }

    /** The part of the state, around this instance, that would be in the way of the move. Equal parts are the same part. */
    Optional<Object> occupiedBy(ResourceInstance instance) {
        if (translate(instance, block.to(), block.to()).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(instance.module().steps().subList(0, module.calls().size()));
    }

    /** Whether what this block moves arrives where the other takes it from. */
    boolean feeds(Move next) {
        Target end = absolute(block.to());
        Target start = next.absolute(next.block.from());
        if (!end.module().path().equals(start.module().path())
                || !end.resource().equals(start.resource())) {
            return false;
        }
        int shared = Math.max(module.calls().size(), next.module.calls().size());
        int named = end.module().steps().size() - (end.resource().isPresent() ? 0 : 1);
        return (shared >= named
                        || end.module()
                                .steps()
                                .subList(shared, named)
                                .equals(start.module().steps().subList(shared, named)))
                && (movesAllInstances()
                        || next.movesAllInstances()
                        || lastKey(end).equals(lastKey(start)));
    }

    /** How narrow its source is. */
    int depth() {
        return module.calls().size()
                + block.from().module().steps().size()
                + (block.from().resource().isPresent() ? 1 : 0);
    }

    private Target absolute(Target end) {
        return within(
                new ModuleInstance(module.calls().stream()
                        .map(call -> new Step(call, InstanceKey.NONE))
                        .toList()),
                end);
    }

    static Target within(ModuleInstance base, Target end) {
        return new Target(
                new ModuleInstance(Stream.concat(base.steps().stream(), end.module().steps().stream())
                        .toList()),
                end.resource(),
                end.key());
    }

    private Optional<ResourceInstance> translate(ResourceInstance instance, Target from, Target to) {
        if (from.resource().isPresent() && !from.resource().get().equals(instance.resource())) {
            return Optional.empty();
        }
        List<Step> steps = instance.module().steps();
        int base = module.calls().size();
        int end = base + from.module().steps().size();
        if (steps.size() < end || !module.contains(instance.module().path())) {
            return Optional.empty();
        }
        List<Step> matched = new ArrayList<>(steps.subList(base, end));
        List<Step> moved = new ArrayList<>(steps.subList(0, base));
        moved.addAll(to.module().steps());
        if (from.resource().isPresent()) {
            boolean matches = steps.size() == end
                    && matched.equals(from.module().steps())
                    && (movesAllInstances() || instance.key().equals(from.key()));
            return matches
                    ? Optional.of(new ResourceInstance(
                            new ModuleInstance(List.copyOf(moved)),
                            to.resource().orElseThrow(),
                            movesAllInstances() ? instance.key() : to.key()))
                    : Optional.empty();
        }
        if (movesAllInstances()) {
            Step last = matched.removeLast();
            matched.add(new Step(last.call(), InstanceKey.NONE));
            moved.add(new Step(moved.removeLast().call(), last.key()));
        }
        moved.addAll(steps.subList(end, steps.size()));
        return matched.equals(from.module().steps())
                ? Optional.of(new ResourceInstance(
                        new ModuleInstance(List.copyOf(moved)), instance.resource(), instance.key()))
                : Optional.empty();
    }

    private static InstanceKey lastKey(Target end) {
        return end.resource().isPresent()
                ? end.key()
                : end.module().steps().getLast().key();
    }
}
