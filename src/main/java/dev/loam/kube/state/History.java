package dev.loam.kube.state;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import java.util.Comparator;
import java.util.List;

/** The last snapshots of a state, each in a Secret of its own. */
record History(Site site) {
    /** Newest first. */
    List<HistoryEntry> entries() {
        return SideObjects.beside(site).drawer().list().stream()
                .filter(Part.HISTORY::is)
                .map(HistoryEntry::of)
                .sorted(Comparator.comparing(HistoryEntry::savedAt).reversed())
                .toList();
    }

    Snapshot read(HistoryEntry entry) {
        SideObjects.Loaded loaded = SideObjects.beside(site)
                .load(entry.name())
                .orElseThrow(() -> new StateException.Changed("The snapshot has just left the history."));
        return StateFormat.decode(site.sealer().open(loaded.payload()).content(), new Diagnostics());
    }

    /** @param known objects of the drawer; a snapshot that is among them is not saved again */
    void save(Snapshot snapshot, String cause, List<KubeObject> known) {
        byte[] json = StateFormat.encode(snapshot);
        String key = snapshot.serial() + "-" + Sha256.of(json).substring(0, 10);
        SideObjects objects = SideObjects.beside(site);
        if (known.stream()
                .noneMatch(object -> object.name().equals(objects.drawer().name(Part.HISTORY, key)))) {
            objects.store(
                    Part.HISTORY,
                    key,
                    site.sealer().seal(json, snapshot.lineage(), snapshot.serial(), Sealer.KEY_NAME),
                    HistoryEntry.describing(snapshot, cause));
        }
    }

    /** Saves what can be saved of a state that is about to go, even if the history is off or the state cannot be decoded. */
    void salvage(StateReader reader, Head head, String cause) {
        try {
            Snapshot snapshot = reader.read(head).contents().snapshot();
            if (!snapshot.equals(Snapshot.NONE)) {
                save(snapshot, cause, List.of());
            }
        } catch (StateException.Unreadable _) {
            try {
                SideObjects.beside(site)
                        .store(
                                Part.HISTORY,
                                "unread-" + Names.random(),
                                reader.payload(head).bytes(),
                                HistoryEntry.describing(Snapshot.NONE, cause));
            } catch (Chunks.TornException | StateException.Unreadable _) {
                // Nothing whole is left of it.
            }
        }
    }

    void trim(int kept) {
        entries().stream().skip(kept).forEach(entry -> SideObjects.beside(site).delete(entry.name()));
    }
}
