package dev.loam.engine.analysis;

import dev.loam.engine.address.InstanceKey;
import java.util.Optional;

/** @param key the one instance of a resource that is needed, where a reference names it by a constant */
public record Need(Vertex vertex, Optional<InstanceKey> key) {
    static Need whole(Vertex vertex) {
        return new Need(vertex, Optional.empty());
    }
}
