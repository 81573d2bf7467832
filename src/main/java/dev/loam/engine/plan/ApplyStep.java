package dev.loam.engine.plan;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.analysis.Vertex;

/** A vertex of the apply graph. */
public sealed interface ApplyStep {
    /** Evaluates a block; for a resource, its instances' keys and those that do not change. */
    record Evaluate(Vertex vertex) implements ApplyStep {}

    /** Creates, updates or reads. */
    record Converge(ObjectAddress address) implements ApplyStep {}

    /** For a create-first replace, the address is that of the object before it is deposed. */
    record Destroy(ObjectAddress address) implements ApplyStep {}

    record Forget(ObjectAddress address) implements ApplyStep {}

    /** Does nothing. It joins N steps to M with N + M edges. */
    record Barrier(Object identity) implements ApplyStep {}
}
