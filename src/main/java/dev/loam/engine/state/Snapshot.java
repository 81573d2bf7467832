package dev.loam.engine.state;

import java.util.Map;

/**
 * One stored version of a state.
 *
 * @param lineage empty, with serial zero, if nothing was ever stored
 * @param otherFields top-level fields that Loam does not use, as JSON by name
 * @param otherResourceFields the same for each resource that has any, by the resource's address
 */
public record Snapshot(
        String lineage,
        long serial,
        State state,
        Map<String, String> otherFields,
        Map<String, Map<String, String>> otherResourceFields) {
    public static final Snapshot NONE = new Snapshot("", 0, State.EMPTY, Map.of());

    public Snapshot(String lineage, long serial, State state, Map<String, String> otherFields) {
        this(lineage, serial, state, otherFields, Map.of());
    }

    public Snapshot withVersion(String newLineage, long newSerial) {
        return new Snapshot(newLineage, newSerial, state, otherFields, otherResourceFields);
    }

    public Snapshot withState(State newState) {
        return new Snapshot(lineage, serial, newState, otherFields, otherResourceFields);
    }
}
