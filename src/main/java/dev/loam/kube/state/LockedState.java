package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateRecorder;
import java.util.Collection;

/** A state under its lock. Every method throws a {@link StateException} when it fails. */
public final class LockedState implements AutoCloseable {
    LockedState() {}

    /** As it was read under the lock, with all that was stored through this lock since. Makes no call. */
    public StoredState current() {
        throw new UnsupportedOperationException();
    }

    /** Throws {@link StateException.Changed} unless the state is still this one, or {@link StateException.RecoveryWaits}. */
    public void confirm(Snapshot plannedFrom) {
        throw new UnsupportedOperationException();
    }

    /**
     * Confirms, moves the state if that is due, and shuts out any former holder. Each round of a run takes a new
     * recorder, from {@link #current}. A create that a crash left unresolved is resolved when an object is recorded for it.
     */
    public StateRecorder recorder(Snapshot plannedFrom) {
        throw new UnsupportedOperationException();
    }

    /** Forgets unresolved creates: their names are free, they are no longer wanted, or a person has seen to them. */
    public void dropUnresolved(Collection<ResourceInstance> instances) {
        throw new UnsupportedOperationException();
    }

    /**
     * Moves the state to the spec's kind, if it {@link StoredState#needsMove needs that}; lineage and serial stay.
     * Refuses to put a sensitive value in a ConfigMap in the clear. Values that came from Secrets show only in a plan,
     * so check one first.
     */
    public void move() {
        throw new UnsupportedOperationException();
    }

    /**
     * After a destroy: removes the state with its history, side documents and Lease. Refuses while the state has a
     * managed object. Unresolved creates go with it, so report them first.
     */
    public void remove() {
        throw new UnsupportedOperationException();
    }

    /**
     * Adds what was stored to the history, and unlocks. Never throws. From another thread, it also ends the retries of a
     * failing write, whose results are then lost: do that only when the process must exit.
     */
    @Override
    public void close() {}
}
