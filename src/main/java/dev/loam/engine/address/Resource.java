package dev.loam.engine.address;

import java.util.Comparator;

/** A resource block, named from within its module. */
public record Resource(Mode mode, String type, String name) implements Comparable<Resource> {
    private static final Comparator<Resource> ORDER =
            Comparator.comparing(Resource::mode).thenComparing(Resource::type).thenComparing(Resource::name);

    public enum Mode {
        DATA,
        EPHEMERAL,
        MANAGED
    }

    public boolean isManaged() {
        return mode == Mode.MANAGED;
    }

    @Override
    public int compareTo(Resource other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        String prefix = switch (mode) {
            case MANAGED -> "";
            case DATA -> "data.";
            case EPHEMERAL -> "ephemeral.";
        };
        return prefix + type + "." + name;
    }
}
