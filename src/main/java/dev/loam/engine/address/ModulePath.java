package dev.loam.engine.address;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A module in the configuration, whatever its instances: the names of the calls that lead to it. */
public record ModulePath(List<String> calls) {
    public static final ModulePath ROOT = new ModulePath(List.of());

    public boolean isRoot() {
        return calls.isEmpty();
    }

    public ModulePath child(String call) {
        return new ModulePath(Stream.concat(calls.stream(), Stream.of(call)).toList());
    }

    public ModulePath parent() {
        return new ModulePath(List.copyOf(calls.subList(0, calls.size() - 1)));
    }

    /** Whether the other is this module or lies within it. */
    public boolean contains(ModulePath other) {
        return other.calls.size() >= calls.size()
                && other.calls.subList(0, calls.size()).equals(calls);
    }

    /** What stands before the address of something in this module. */
    public String prefix() {
        return isRoot() ? "" : this + ".";
    }

    @Override
    public String toString() {
        return calls.stream().map(call -> "module." + call).collect(Collectors.joining("."));
    }
}
