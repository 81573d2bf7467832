package dev.loam.kube.state;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What is put in order whenever a state is locked. Each step can be repeated after a crash. */
record Upkeep(StateReader reader, StateLock lock, HeadWriter writer) {
    /** Side objects are written without the lock, so their chunks may be waiting for the switch. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    static boolean isDue(Site site, StateReader.Read read, StoredState stored) {
        KubeObject object = read.head().object();
        return read.head().exists()
                && (!Metadata.claimed(object, site.spec()).equals(object)
                        || needsResealing(site, read.head(), read.contents())
                        || read.contents().isMidway()
                        || stored.recoveryWaits()
                        || !object.annotation(Head.MOVED_FROM).isEmpty());
    }

    /** @param listed the Secrets beside the state */
    void run(List<KubeObject> listed) {
        new Move(reader, lock, writer).finish();
        if (site().isOwner()) {
            protect(listed);
            reseal(listed);
            if (writer.contents().isMidway() && !writer.contents().seal().isStale()) {
                writer.replace(writer.contents().snapshot(), writer.contents().notes());
            }
        }
        if (writer.head().exists()) {
            sweep(listed);
        }
    }

    /** The state's own object comes last, since it is what says that this is due. */
    private void protect(List<KubeObject> listed) {
        KubeObject head = writer.head().object();
        if (!Metadata.claimed(head, site().spec()).equals(head)) {
            for (Chunks.Piece piece : writer.contents().pieces()) {
                if (piece.shelf().namespace().equals(site().spec().namespace())) {
                    piece.shelf().changeMetadata(piece.name(), this::claimPiece);
                }
            }
        }
        for (KubeObject object : listed) {
            boolean needsProtection = Stream.of(Part.values())
                    .filter(Part::needsProtection)
                    .anyMatch(part -> part.is(object) || object.label(Chunks.OF).equals(part.label()));
            if (needsProtection && !object.isProtected()) {
                site().shelf(StateKind.SECRET).changeMetadata(object.name(), latest -> latest.withProtection(true));
            }
        }
        // The flag keeps upkeep due until the copies of a released state, and the results kept with them, are dealt
        // with.
        boolean wasReleased = !head.isProtected() && !head.isBeingDeleted();
        writer.changeMetadata(latest -> wasReleased ? latest.withAnnotation(Head.RECOVERY, lock.id()) : latest);
    }

    private KubeObject claimPiece(KubeObject piece) {
        boolean isTerraforms = piece.name().startsWith(site().name());
        return isTerraforms
                ? site().drawer(writer.head().kind()).file(Metadata.claimed(piece, site().spec()), Part.CHUNK)
                : piece.withProtection(true);
    }

    private static boolean needsResealing(Site site, Head head, Contents contents) {
        return contents.seal().isStale() && (site.sealer().encrypts() || head.kind() == StateKind.SECRET);
    }

    private void reseal(List<KubeObject> listed) {
        if (needsResealing(site(), writer.head(), writer.contents())) {
            resealAll(listed);
        }
    }

    void resealAll(List<KubeObject> listed) {
        SideObjects.beside(site()).resealAll(listed);
        writer.replace(writer.contents().snapshot(), writer.contents().notes());
    }

    private void sweep(List<KubeObject> secrets) {
        Set<String> sets = Chunks.setsInUse(secrets);
        List<Chunks.Piece> unused = new ArrayList<>();
        for (StateKind kind : EnumSet.of(StateKind.SECRET, writer.head().kind())) {
            (kind == StateKind.SECRET ? secrets : site().drawer(kind).list())
                    .stream()
                            .filter(Part.CHUNK::is)
                            .filter(chunk -> chunk.label(Chunks.OF).isEmpty()
                                    || (!sets.contains(chunk.annotation(Chunks.SET))
                                            && chunk.created().plus(GRACE).isBefore(Instant.now())))
                            .forEach(chunk -> unused.add(new Chunks.Piece(site().shelf(kind), chunk.name())));
        }
        unused.removeAll(writer.contents().pieces());
        if (!unused.isEmpty()) {
            // Then no former holder can switch to them, and no later holder has staged them.
            writer.fence();
            lock.renew();
            Chunks.discard(unused);
        }
    }

    private Site site() {
        return reader.site();
    }
}
