package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.state.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A state as it was read.
 *
 * @param snapshot {@link Snapshot#NONE} if there is none
 * @param unresolved creates that were sent, and whose results were never stored; while another holds the lock, its
 *     running creates too
 * @param recoveryWaits results of a holder that lost the lock could not be merged, so nothing can be applied
 * @param kind where it is now
 * @param needsMove it is not where the spec wants it, or is an encrypted ConfigMap that the spec wants in the clear;
 *     see {@link LockedState#move}
 * @param warnings the loader's
 */
public record StoredState(
        Snapshot snapshot,
        Set<ResourceInstance> unresolved,
        boolean recoveryWaits,
        Optional<StateOwner> owner,
        StateKind kind,
        boolean encrypted,
        boolean needsMove,
        List<Diagnostic> warnings) {
    public boolean exists() {
        return !snapshot.equals(Snapshot.NONE);
    }
}
