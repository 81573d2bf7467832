package dev.loam.kube.state;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The copies, in the operator's namespace, of a state that went with its namespace. They are kept as they were sealed. */
record KeptCopies(StateReader reader) {
    private static final String ORIGIN = "loam.dev/copy-of";

    /** Does nothing for a state that is known to be empty. */
    void keep(Head head) {
        Snapshot snapshot = Snapshot.NONE;
        try {
            Contents contents = reader.read(head).contents();
            if (contents.isEmpty()) {
                return;
            }
            snapshot = contents.snapshot();
        } catch (StateException.Unreadable _) {
            // The passphrase may have gone with the namespace already.
        }
        try {
            UnaryOperator<KubeObject> describe = HistoryEntry.describing(snapshot, "namespace deleted");
            refuge().store(
                            Part.COPY,
                            Names.sha256(head.object().uid()).substring(0, 10),
                            reader.payload(head).bytes(),
                            copy -> describe.apply(copy)
                                    .withAnnotation(ORIGIN, site().spec().namespace() + "/" + site().name())
                                    .withData(Notes.KEY, head.object().data(Notes.KEY)));
        } catch (Chunks.TornException torn) {
            Log.warn("No copy of %s is kept. %s".formatted(site().name(), torn.getMessage()));
        }
    }

    void keepRecoveries(List<KubeObject> listed) {
        copyRecoveries(listed, SideObjects.beside(site()), refuge());
    }

    Optional<KeptCopy> newest() {
        return site().refuge().list().stream()
                .filter(Part.COPY::is)
                .map(HistoryEntry::of)
                .max(Comparator.comparing(HistoryEntry::savedAt))
                .map(entry -> new KeptCopy(
                        site().settings().operatorNamespace(),
                        entry.name(),
                        entry.lineage(),
                        entry.serial(),
                        entry.savedAt()));
    }

    void restore(HeadWriter writer) {
        SideObjects.Loaded copy = newest().flatMap(kept -> refuge().load(kept.name()))
                .orElseThrow(() -> new StateException.Refused(
                        "There is no copy", "No copy of %s was kept.".formatted(site().name())));
        Snapshot snapshot =
                StateFormat.decode(site().sealer().open(copy.payload()).content(), new Diagnostics());
        Contents current = writer.contents();
        if (!current.isEmpty() && !current.snapshot().equals(snapshot)) {
            throw new StateException.Refused(
                    "There is a state already",
                    "%s is not empty, so the kept copy is not put in its place.".formatted(site().name()));
        }
        Exposure.check(snapshot.state(), writer.head().kind(), site().sealer());
        byte[] notes = copy.object().data(Notes.KEY);
        writer.replace(
                snapshot,
                notes.length == 0
                        ? Set.of()
                        : Notes.fromJson(site().sealer().open(notes).content()));
        List<KubeObject> kept = site().refuge().list();
        copyRecoveries(kept, refuge(), SideObjects.beside(site()));
        if (kept.stream().anyMatch(Part.RECOVERY::is)) {
            writer.changeMetadata(head -> head.withAnnotation(Head.RECOVERY, Names.random()));
        }
        kept.stream().filter(Part.RECOVERY::is).forEach(recovery -> refuge().delete(recovery.name()));
        refuge().delete(copy.object().name());
    }

    void decline() {
        site().refuge().list().stream()
                .filter(object -> Part.COPY.is(object) || Part.RECOVERY.is(object))
                .forEach(object -> refuge().delete(object.name()));
    }

    /** Once the state's namespace has let go of it: deletes the chunks that were staged here for objects there. */
    void sweepRefuge() {
        Log.attempt("delete chunks in the operator's namespace", () -> {
            List<KubeObject> listed = site().refuge().list();
            Set<String> sets = listed.stream()
                    .filter(object -> !Part.CHUNK.is(object))
                    .map(object -> object.annotation(Chunks.SET))
                    .collect(Collectors.toSet());
            listed.stream()
                    .filter(chunk -> Part.CHUNK.is(chunk) && !sets.contains(chunk.annotation(Chunks.SET)))
                    .forEach(chunk -> site().refuge().shelf().discard(chunk.name()));
        });
    }

    private static void copyRecoveries(List<KubeObject> listed, SideObjects from, SideObjects to) {
        listed.stream()
                .filter(Part.RECOVERY::is)
                .flatMap(object -> from.load(object.name()).stream())
                .forEach(loaded -> {
                    String key = loaded.object()
                            .name()
                            .substring(from.drawer().name(Part.RECOVERY, "").length());
                    to.store(Part.RECOVERY, key, loaded.payload(), UnaryOperator.identity());
                });
    }

    private SideObjects refuge() {
        return SideObjects.inRefuge(site());
    }

    private Site site() {
        return reader.site();
    }
}
