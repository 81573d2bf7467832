package dev.loam.engine.state;

import dev.loam.engine.address.ObjectAddress;
import java.util.Map;

/** What a snapshot says exists. Immutable. */
public record State(Map<ObjectAddress, StoredObject> objects, Map<String, StoredOutput> outputs) {
    public static final State EMPTY = new State(Map.of(), Map.of());

    public boolean hasManagedObjects() {
        return objects.keySet().stream()
                .anyMatch(address -> address.instance().resource().isManaged());
    }

    public int countManagedObjects() {
        return (int) objects.keySet().stream()
                .filter(address -> address.instance().resource().isManaged())
                .count();
    }
}
