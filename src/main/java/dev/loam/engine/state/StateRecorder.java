package dev.loam.engine.state;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import java.util.Map;
import java.util.Optional;

/**
 * Where an apply puts its results, from many threads. The methods that wait throw a {@link DiagnosticException} once
 * nothing can be stored any more; what they were given is kept all the same.
 */
public interface StateRecorder {
    /** Starts from the refreshed state. Does not wait: it is stored with the first write. */
    void begin(State refreshed);

    /** Returns when the state may take another change: at once, unless a write is failing. */
    void awaitHealthy();

    /** Returns when it is stored that this instance may come to exist. */
    void noteCreate(ResourceInstance instance);

    /**
     * Returns when the objects are stored, all in one write. An empty one is removed.
     *
     * @param resolved the instance, if any, whose note these results settle
     */
    void record(Map<ObjectAddress, Optional<StoredObject>> objects, Optional<ResourceInstance> resolved);

    /** Sets {@code check_results} to this JSON. Does not wait: it is stored with the last write. */
    void recordChecks(String json);

    /** Returns when the outputs and everything before them are stored. An unchanged state is not written. */
    State finish(Map<String, StoredOutput> outputs);
}
