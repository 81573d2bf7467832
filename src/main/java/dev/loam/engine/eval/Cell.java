package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.value.Value;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values of one block's instances in one module instance. The value of the whole is built once, not for each reference. */
final class Cell {
    private final Expansion expansion;
    private final Function<InstanceKey, Value> unpublished;
    private final Map<InstanceKey, Value> published = new ConcurrentHashMap<>();
    private @Nullable Value whole;

    /** @param unpublished the value of an instance that the walk passes over */
    Cell(Expansion expansion, Function<InstanceKey, Value> unpublished) {
        this.expansion = expansion;
        this.unpublished = unpublished;
    }

    Expansion expansion() {
        return expansion;
    }

    synchronized void publish(InstanceKey key, Value value) {
        published.put(key, value);
        whole = null;
    }

    Value instance(InstanceKey key) {
        Value value = published.get(key);
        return value != null ? value : unpublished.apply(key);
    }

    synchronized Value whole() {
        Value built = whole;
        if (built == null) {
            built = expansion.assemble(this::instance);
            whole = built;
        }
        return built;
    }
}
