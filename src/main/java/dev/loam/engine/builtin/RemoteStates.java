package dev.loam.engine.builtin;

import dev.loam.engine.state.Snapshot;
import java.util.Optional;

/** Reads the states that {@code terraform_remote_state} names with the {@code kubernetes} backend. */
public interface RemoteStates {
    /** Empty if there is no such state. Throws a {@link DiagnosticException} for one that may not be read. */
    Optional<Snapshot> kubernetes(Optional<String> namespace, String workspace, String suffix);
}
