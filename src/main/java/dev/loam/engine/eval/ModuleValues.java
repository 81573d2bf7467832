package dev.loam.engine.eval;

import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.Resource;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.value.Value;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The cells of one module instance. The graph sees to it that each is filled before anything reads it. */
final class ModuleValues {
    final ModuleInstance address;
    final ModulePath path;
    final ModuleDefinition definition;
    final Optional<ModuleValues> parent;
    /** {@code count} or {@code each}, as the call's arguments see them. */
    final Map<String, Value> callNames;

    final Map<String, Value> variables = new ConcurrentHashMap<>();
    final Map<String, Value> locals = new ConcurrentHashMap<>();
    final Map<String, Value> outputs = new ConcurrentHashMap<>();
    final Map<Resource, Cell> resources = new ConcurrentHashMap<>();
    final Map<String, Cell> calls = new ConcurrentHashMap<>();
    final Map<ModuleInstance.Step, ModuleValues> children = new ConcurrentHashMap<>();

    ModuleValues(
            ModuleInstance address,
            ModuleDefinition definition,
            Optional<ModuleValues> parent,
            Map<String, Value> callNames) {
        this.address = address;
        this.path = address.path();
        this.definition = definition;
        this.parent = parent;
        this.callNames = callNames;
    }

    static <K, V> V filled(Map<K, V> cells, K key) {
        return Objects.requireNonNull(cells.get(key), "an unfilled cell was read");
    }
}
