package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.ObjectValue;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import dev.loam.engine.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code ignore_changes}: a configuration that asks for what the prior state already has. */
public final class IgnoredChanges {
    private IgnoredChanges() {}

    /**
     * Keeps the configuration's marks. As in tofu, a path is passed over unless each step suits what it enters, so
     * {@code tags.Name} leaves a map alone where {@code tags["Name"]} does not; and a last string index into anything but a map
     * stands for the whole of it.
     */
    public static Value apply(Schema schema, Value prior, Value config, List<ValuePath> paths) {
        if (prior.isNull() || paths.isEmpty()) {
            return config;
        }
        Value earlier = Marks.strip(prior);
        Value result = Marks.strip(config);
        for (ValuePath path : paths) {
            result = ignore(path.steps(), earlier, result);
        }
        return Marks.apply(result, Marks.paths(config));
    }

    /** The configuration for {@code ignore_changes = all}: the prior state without what only the provider may set. */
    public static Value all(Schema schema, Value prior) {
        return SchemaValues.mapAttributes(
                schema,
                prior,
                Schema.Flag.COMPUTED,
                (attribute, value) -> Parts.isComputedOnly(attribute) ? Value.nullOf(value.type()) : value);
    }

    private static Value ignore(List<ValuePath.Step> steps, Value prior, Value config) {
        boolean isMap = config.type() instanceof Type.MapType;
        if (isMap && !config.isKnown()) {
            return config;
        }
        if (steps.isEmpty()) {
            return priorUnlessEqual(prior, config);
        }
        ValuePath.Step step = steps.getFirst();
        if (steps.size() == 1 && step instanceof ValuePath.Index(StringValue(String key))) {
            return isMap ? withPriorEntry(key, prior, config) : priorUnlessEqual(prior, config);
        }
        Optional<Value> earlier = suits(step, prior) ? Parts.child(prior, step) : Optional.empty();
        if (earlier.isEmpty()) {
            return config;
        }
        return Values.mapChildren(
                config,
                (own, child) -> own.equals(step) && suits(step, config)
                        ? ignore(steps.subList(1, steps.size()), earlier.get(), child)
                        : child);
    }

    private static boolean suits(ValuePath.Step step, Value value) {
        return !(value instanceof SetValue) && (step instanceof ValuePath.Attribute) == (value instanceof ObjectValue);
    }

    private static Value priorUnlessEqual(Value prior, Value config) {
        return Equality.certainlyEqual(prior, config) ? config : prior;
    }

    private static Value withPriorEntry(String key, Value prior, Value config) {
        Map<String, Value> entries = new HashMap<>(config instanceof Mapping map ? map.entries() : Map.of());
        Value earlier = prior instanceof Mapping map ? map.entries().get(key) : null;
        if (earlier != null) {
            entries.put(key, earlier);
        } else if (entries.remove(key) == null) {
            return config;
        }
        return Value.map(((Type.MapType) config.type()).element(), Map.of()).withEntries(entries);
    }
}
