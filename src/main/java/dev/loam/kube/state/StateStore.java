package dev.loam.kube.state;

import java.util.Optional;
import java.util.function.Consumer;

/** One state in a cluster. Every method throws a {@link StateException} when it fails. */
public final class StateStore {
    StateStore() {}

    /** Reads without the lock and changes nothing: one API call if the state exists and is as it was last time. */
    public StoredState peek() {
        throw new UnsupportedOperationException();
    }

    /**
     * The read for planning: {@link #peek}, and in the rare case that upkeep is due and the lock is free, that upkeep.
     * It claims and protects the state for its owner, encrypts with the current passphrase, and merges recovered
     * results. If a person has deleted the object, it saves the snapshot to the history and lets the object go, so
     * call it when the object gets a deletion timestamp.
     */
    public StoredState read() {
        throw new UnsupportedOperationException();
    }

    /**
     * Takes the lock at once, renews it until it is closed, and does the upkeep of {@link #read}.
     *
     * @param operation what others are told that the holder is doing, such as {@code apply}
     * @param onLost is given a sentence, once, if another takes the lock
     */
    public LockedState lock(String operation, Consumer<String> onLost) {
        throw new UnsupportedOperationException();
    }

    public SideDocuments documents() {
        throw new UnsupportedOperationException();
    }

    /** Whether the namespace is being deleted. It needs no right to read namespaces. */
    public boolean isNamespaceTerminating() {
        throw new UnsupportedOperationException();
    }

    /**
     * Gives up the state: call it before the Stack's finalizer goes, and when a Stack turns to another state. Takes the
     * finalizers and the owner off all its objects, and leaves them. If the namespace is terminating and the state is
     * not empty, first keeps a copy in the operator's namespace. Needs neither the lock nor the passphrase, may be
     * repeated, and leaves alone a state that another Stack owns.
     */
    public void release() {
        throw new UnsupportedOperationException();
    }

    /** The copy that was kept when a namespace of this name took this state with it. Ask when there is no state. */
    public Optional<KeptCopy> keptCopy() {
        throw new UnsupportedOperationException();
    }

    /** Makes the kept copy the state, and then removes the copy. Refuses if there is a state that is not empty. */
    public void restoreKeptCopy() {
        throw new UnsupportedOperationException();
    }

    /** Removes the kept copy for good. */
    public void declineKeptCopy() {
        throw new UnsupportedOperationException();
    }
}
