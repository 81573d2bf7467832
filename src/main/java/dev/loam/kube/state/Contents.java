package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.state.Snapshot;
import java.util.List;
import java.util.Set;

/**
 * What a state's object holds, decoded.
 *
 * @param pieces the chunks or Terraform's parts that it was read from
 * @param size of its JSON
 * @param isMidway whether it is in the form that a long apply writes, which tofu cannot read
 */
record Contents(
        Snapshot snapshot,
        Set<ResourceInstance> notes,
        Sealer.Seal seal,
        List<Chunks.Piece> pieces,
        List<Diagnostic> warnings,
        int size,
        boolean isMidway) {
    static final Contents NONE = new Contents(
            Snapshot.NONE, Set.of(), new Sealer.Seal(false, Sealer.KEY_NAME, false), List.of(), List.of(), 0, false);

    boolean isEmpty() {
        return !snapshot.state().hasManagedObjects() && notes.isEmpty();
    }
}
