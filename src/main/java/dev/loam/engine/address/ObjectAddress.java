package dev.loam.engine.address;

import java.util.Comparator;
import java.util.Optional;

/** One object of a resource instance: the current one, or one that a create-first replace has deposed. */
public record ObjectAddress(ResourceInstance instance, Optional<String> deposed) implements Comparable<ObjectAddress> {
    private static final Comparator<ObjectAddress> ORDER = Comparator.comparing(ObjectAddress::instance)
            .thenComparing(address -> address.deposed().orElse(""));

    public static ObjectAddress current(ResourceInstance instance) {
        return new ObjectAddress(instance, Optional.empty());
    }

    @Override
    public int compareTo(ObjectAddress other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return instance + deposed.map(key -> " (deposed object " + key + ")").orElse("");
    }
}
