package dev.loam.engine.address;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public record ModuleInstance(List<Step> steps) implements Comparable<ModuleInstance> {
    public static final ModuleInstance ROOT = new ModuleInstance(List.of());

    private static final Comparator<Step> STEP_ORDER =
            Comparator.comparing(Step::call).thenComparing(Step::key);

    public record Step(String call, InstanceKey key) {}

    public boolean isRoot() {
        return steps.isEmpty();
    }

    public ModuleInstance child(String call, InstanceKey key) {
        return new ModuleInstance(
                Stream.concat(steps.stream(), Stream.of(new Step(call, key))).toList());
    }

    public ModulePath path() {
        return isRoot()
                ? ModulePath.ROOT
                : new ModulePath(steps.stream().map(Step::call).toList());
    }

    /** What stands before the address of something in this module instance. */
    public String prefix() {
        return isRoot() ? "" : this + ".";
    }

    @Override
    public int compareTo(ModuleInstance other) {
        int order = Integer.compare(steps.size(), other.steps.size());
        for (int at = 0; order == 0 && at < steps.size(); at++) {
            order = STEP_ORDER.compare(steps.get(at), other.steps.get(at));
        }
        return order;
    }

    @Override
    public String toString() {
        return steps.stream()
                .map(step -> "module." + step.call() + step.key().suffix())
                .collect(Collectors.joining("."));
    }
}
