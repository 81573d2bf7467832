package dev.loam.kube.state;

import java.util.Optional;

/** Takes a state to the kind that its spec wants. The new object names the old, so that a move that was cut off can be finished. */
record Move(StateReader reader, StateLock lock, HeadWriter writer) {
    void run() {
        Head source = writer.head();
        Contents contents = writer.contents();
        StateKind kind = site().spec().kind();
        Exposure.check(contents.snapshot().state(), kind, site().sealer());
        if (source.kind() == kind) {
            new Upkeep(reader, lock, writer)
                    .resealAll(site().drawer(StateKind.SECRET).list());
        } else if (!source.object().isBeingDeleted()) {
            Head target = reader.get(kind);
            if (!target.object().encoded(Head.KEY).isEmpty()) {
                throw reader.twoStates();
            }
            writer.fence();
            writer.copyTo(target.with(target.object().withAnnotation(Head.MOVED_FROM, fingerprint(source.object()))));
            finish();
            Chunks.discard(contents.pieces());
        }
    }

    void finish() {
        String movedFrom = writer.head().object().annotation(Head.MOVED_FROM);
        if (movedFrom.isEmpty()) {
            return;
        }
        Shelf shelf = site().shelf(writer.head().kind().other());
        Optional<KubeObject> source = shelf.get(site().name());
        if (source.isPresent()) {
            if (!source.get().isBeingDeleted() && !fingerprint(source.get()).equals(movedFrom)) {
                throw reader.twoStates();
            }
            lock.renew();
            if (!shelf.discardIfUnchanged(source.get())) {
                throw shelf.contended(site().name());
            }
            Chunks.discard(new Chunks(site())
                    .pieces(
                            site().drawer(writer.head().kind().other()),
                            source.get().data(Head.KEY)));
        }
        writer.changeMetadata(head -> head.withAnnotation(Head.MOVED_FROM, ""));
    }

    private static String fingerprint(KubeObject head) {
        return Names.sha256(head.uid() + head.encoded(Head.KEY) + head.encoded(Notes.KEY));
    }

    private Site site() {
        return reader.site();
    }
}
