package dev.loam.engine.state;

import java.util.Map;

/**
 * One stored version of a state.
 *
 * @param lineage empty, with serial zero, if nothing was ever stored
 * @param otherFields top-level fields that Loam does not use, as JSON by name
 */
public record Snapshot(String lineage, long serial, State state, Map<String, String> otherFields) {
    public static final Snapshot NONE = new Snapshot("", 0, State.EMPTY, Map.of());
}
