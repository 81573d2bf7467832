package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The copies, in the operator's namespace, of a state that no Stack protects any more. They are kept as they were sealed,
 * until a Stack protects that version or a later one.
 */
record KeptCopies(StateReader reader) {
    private static final String ORIGIN = "loam.dev/copy-of";

    /** Takes the place of the copies of earlier versions. A state that is known to be empty gets none, unless recovered results wait. */
    void keep(Head head, boolean hasRecoveries) {
        byte[] payload;
        try {
            payload = reader.payload(head).bytes();
        } catch (Chunks.TornException torn) {
            Log.warn("No copy of %s is kept. %s".formatted(origin(), torn.getMessage()));
            return;
        }
        Optional<Contents> contents = contents(head);
        Snapshot snapshot = contents.map(Contents::snapshot).orElseGet(() -> versionInTheClear(payload));
        String key = Names.sha256(Sha256.of(payload) + head.object().encoded(Notes.KEY))
                .substring(0, 10);
        String name = site().refuge().name(Part.COPY, key);
        boolean isEmpty = !hasRecoveries && contents.filter(Contents::isEmpty).isPresent();
        if (!isEmpty) {
            UnaryOperator<KubeObject> describe = HistoryEntry.describing(snapshot, "released");
            refuge().store(
                            Part.COPY,
                            key,
                            payload,
                            copy -> describe.apply(copy)
                                    .withAnnotation(ORIGIN, origin())
                                    .withData(Notes.KEY, head.object().data(Notes.KEY)));
            Log.info("A copy of %s is kept as %s."
                    .formatted(origin(), site().refuge().shelf().describe(name)));
        }
        supersededBy(snapshot, site().refuge().list()).stream()
                .filter(copy -> isEmpty || !copy.equals(name))
                .forEach(refuge()::delete);
    }

    void keepRecoveries(List<KubeObject> listed) {
        copyRecoveries(listed, SideObjects.beside(site()), refuge());
    }

    /** The newest copy that has something that this snapshot and the other copies lack. */
    Optional<KeptCopy> beyond(Snapshot snapshot) {
        List<KubeObject> kept = site().refuge().list();
        return copies(kept)
                .filter(copy -> !supersedes(snapshot, copy))
                .filter(copy -> copies(kept)
                        .noneMatch(other -> other.serial() > copy.serial()
                                && supersedes(Snapshot.NONE.withVersion(other.lineage(), other.serial()), copy)))
                .max(Comparator.comparing(HistoryEntry::savedAt))
                .map(copy -> new KeptCopy(
                        site().settings().operatorNamespace(),
                        copy.name(),
                        copy.lineage(),
                        copy.serial(),
                        copy.savedAt()));
    }

    /** What it replaces goes to the history. */
    void restore(HeadWriter writer) {
        SideObjects.Loaded copy = beyond(writer.contents().snapshot())
                .flatMap(kept -> refuge().load(kept.name()))
                .orElseThrow(() -> new StateException.Refused(
                        "There is no copy", "No copy of %s was kept.".formatted(site().name())));
        Snapshot snapshot =
                StateFormat.decode(site().sealer().open(copy.payload()).content(), new Diagnostics());
        Set<ResourceInstance> notes = Notes.of(copy.object(), site().sealer());
        Exposure.check(snapshot.state(), writer.head().kind(), site().sealer());
        new History(site()).salvage(reader, writer.head(), "before restore");
        List<KubeObject> kept = site().refuge().list();
        boolean hasRecoveries = returnRecoveries(kept);
        writer.replace(snapshot, notes);
        if (hasRecoveries) {
            writer.changeMetadata(head -> head.withAnnotation(Head.RECOVERY, Names.random()));
        }
        refuge().delete(copy.object().name());
        supersededBy(snapshot, kept).forEach(refuge()::delete);
    }

    /** Deletes the copies that this snapshot makes needless. Says whether recovered results came back beside the state. */
    boolean retire(Snapshot snapshot) {
        List<KubeObject> kept = site().refuge().list();
        List<String> needless = supersededBy(snapshot, kept);
        boolean hasRecoveries = !needless.isEmpty() && returnRecoveries(kept);
        needless.forEach(refuge()::delete);
        return hasRecoveries;
    }

    /** It goes to the history, in case that was a mistake. Its earlier versions are deleted, and the recovered results with the last copy. */
    void decline(KeptCopy declined) {
        Snapshot version = Snapshot.NONE.withVersion(declined.lineage(), declined.serial());
        refuge().load(declined.name())
                .ifPresent(copy -> SideObjects.beside(site())
                        .store(
                                Part.HISTORY,
                                declined.serial() + "-"
                                        + Sha256.of(copy.payload()).substring(0, 10),
                                copy.payload(),
                                HistoryEntry.of(copy.object()).describingAsDeclined()));
        SideObjects.beside(site()).resealAll(site().drawer(StateKind.SECRET).list());
        supersededBy(version, site().refuge().list()).forEach(refuge()::delete);
        refuge().delete(declined.name());
        List<KubeObject> left = site().refuge().list();
        if (left.stream().noneMatch(Part.COPY::is)) {
            left.stream().filter(Part.RECOVERY::is).forEach(recovery -> refuge().delete(recovery.name()));
        }
    }

    /** Once the state's namespace has let go of it: deletes the chunks that were staged here for objects there. */
    void sweepRefuge() {
        Log.attempt("delete chunks in the operator's namespace", () -> {
            List<KubeObject> listed = site().refuge().list();
            Set<String> sets = Chunks.setsInUse(listed);
            listed.stream()
                    .filter(chunk -> Part.CHUNK.is(chunk) && !sets.contains(chunk.annotation(Chunks.SET)))
                    .forEach(chunk -> site().refuge().shelf().discard(chunk.name()));
        });
    }

    /** Empty if it cannot be read, as when its passphrase was pruned first. */
    private Optional<Contents> contents(Head head) {
        try {
            return Optional.of(reader.read(head).contents());
        } catch (StateException.Unreadable _) {
            return Optional.empty();
        }
    }

    /** An encrypted envelope repeats the lineage and the serial. Midway through a long apply, the last of two has them. */
    private static Snapshot versionInTheClear(byte[] payload) {
        try {
            return Json.parseAll(Gzip.expand(payload)).reversed().stream()
                    .findFirst()
                    .map(envelope -> Snapshot.NONE.withVersion(
                            envelope.path("lineage").asText(),
                            envelope.path("serial").asLong()))
                    .orElse(Snapshot.NONE);
        } catch (StateException.Unreadable _) {
            return Snapshot.NONE;
        }
    }

    private static Stream<HistoryEntry> copies(List<KubeObject> kept) {
        return kept.stream().filter(Part.COPY::is).map(HistoryEntry::of);
    }

    private static List<String> supersededBy(Snapshot snapshot, List<KubeObject> kept) {
        return copies(kept)
                .filter(copy -> supersedes(snapshot, copy))
                .map(HistoryEntry::name)
                .toList();
    }

    private static boolean supersedes(Snapshot snapshot, HistoryEntry copy) {
        return !copy.lineage().isEmpty()
                && copy.lineage().equals(snapshot.lineage())
                && copy.serial() <= snapshot.serial();
    }

    private boolean returnRecoveries(List<KubeObject> kept) {
        List<KubeObject> recoveries = kept.stream().filter(Part.RECOVERY::is).toList();
        copyRecoveries(recoveries, refuge(), SideObjects.beside(site()));
        recoveries.forEach(recovery -> refuge().delete(recovery.name()));
        return !recoveries.isEmpty();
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

    private String origin() {
        return site().spec().namespace() + "/" + site().name();
    }

    private SideObjects refuge() {
        return SideObjects.inRefuge(site());
    }

    private Site site() {
        return reader.site();
    }
}
