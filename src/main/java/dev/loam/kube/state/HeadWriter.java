package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import dev.loam.engine.state.StateSink;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes a state's object under the lock. Each change is conditional on the version that was read or written last. */
final class HeadWriter {

    /** A write that is sealed and staged. Sending the very same bytes again is how a lost reply is recognised. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    private record Prepared(StateSink.Write write, byte[] payload, Chunks.Staged staged, byte[] value, byte[] notes) {}

    private final Site site;
    private final StateReader reader;
    private final StateLock lock;
    private Head head;
    private Contents contents;
    private List<Chunks.Piece> pieces;
    private @Nullable Prepared prepared;
    private StateSink.@Nullable Write notYetDecoded;
    private boolean hasNewSerial;

    HeadWriter(StateReader reader, StateLock lock, StateReader.Read read) {
        this.site = reader.site();
        this.reader = reader;
        this.lock = lock;
        this.head = read.head();
        this.contents = read.contents();
        this.pieces = contents.pieces();
    }

    synchronized Head head() {
        return head;
    }

    synchronized Contents contents() {
        StateSink.Write write = notYetDecoded;
        if (write != null) {
            byte[] json = write.text();
            Snapshot snapshot = StateFormat.decode(json, new Diagnostics());
            hasNewSerial |= snapshot.serial() != contents.snapshot().serial();
            contents = new Contents(
                    snapshot,
                    write.notes(),
                    site.sealer().freshSeal(contents.seal().keyName()),
                    pieces,
                    List.of(),
                    json.length,
                    write.changes().isPresent());
            notYetDecoded = null;
        }
        return contents;
    }

    synchronized boolean hasNewSerial() {
        contents();
        return hasNewSerial;
    }

    /** Lets the next read do without decoding. */
    synchronized void remember() {
        reader.cache().put(site, head, contents());
    }

    /** After a failure, it must be given the same write again. */
    synchronized void store(StateSink.Write write) {
        lock.confirm();
        Prepared next = prepare(write);
        change(object -> object.withData(Head.KEY, next.value()).withData(Notes.KEY, next.notes()), true);
        notYetDecoded = write;
        if (!pieces.equals(next.staged().pieces())) {
            Chunks.discard(pieces);
            pieces = next.staged().pieces();
        }
    }

    /** Stores it as it is, serial included, sealed with the current passphrase. */
    synchronized void replace(Snapshot snapshot, Set<ResourceInstance> notes) {
        if (contents().seal().isEncrypted()) {
            Exposure.check(snapshot.state(), head.kind(), site.sealer());
        }
        prepared = null;
        store(new StateSink.Write(
                snapshot.lineage(),
                snapshot.serial(),
                ByteBuffer.wrap(StateFormat.encode(snapshot)),
                Optional.empty(),
                notes));
    }

    /** Gives the object a new version, on which any write that a former holder still sends must fail. */
    synchronized void fence() {
        changeMetadata(object -> object.withAnnotation(Head.FENCE, lock.id()));
    }

    /** Claims the object too. Does nothing if there is none, or if it is already so. */
    synchronized void changeMetadata(UnaryOperator<KubeObject> change) {
        if (head.exists()
                && !Metadata.claimed(change.apply(head.object()), site.spec()).equals(head.object())) {
            lock.confirm();
            change(change, false);
        }
    }

    /** Writes the state to the other kind. The caller then deletes the old object, which the new one names. */
    synchronized void copyTo(Head target) {
        Contents moved = contents();
        Head source = head;
        List<Chunks.Piece> sourcePieces = pieces;
        head = target;
        pieces = List.of();
        try {
            replace(moved.snapshot(), moved.notes());
        } catch (StateException failure) {
            head = source;
            pieces = sourcePieces;
            prepared = null;
            throw failure;
        }
    }

    synchronized void delete() {
        lock.renew();
        if (head.exists() && !site.shelf(head.kind()).discardIfUnchanged(head.object())) {
            throw new StateException.Changed("%s changed while it was being removed.".formatted(site.name()));
        }
        Chunks.discard(pieces);
        head = Head.blank(site, site.spec().kind());
        contents = Contents.NONE;
        pieces = List.of();
        notYetDecoded = null;
        hasNewSerial = false;
    }

    @SuppressWarnings("ReferenceEquality") // The recorder keeps a buffer for as long as it holds.
    private Prepared prepare(StateSink.Write write) {
        Prepared last = prepared != null && prepared.write().json() == write.json() ? prepared : null;
        if (last != null
                && last.write().serial() == write.serial()
                && last.write().notes().equals(write.notes())) {
            return last;
        }
        byte[] payload = last != null ? last.payload() : seal(write.json().array(), write);
        byte[] notes = write.notes().isEmpty() ? new byte[0] : site.sealer().seal(Notes.toJson(write.notes()));
        int taken = write.changes().isPresent() ? Chunks.ROOM : notes.length;
        Chunks.Staged staged = last != null
                        && payload.length + taken > Chunks.ROOM
                        && !last.staged().pieces().isEmpty()
                ? last.staged()
                : new Chunks(site)
                        .stage(
                                site.drawer(head.kind()),
                                payload,
                                taken,
                                Optional.empty(),
                                site.isOwner() || head.object().isProtected());
        byte[] value = write.changes()
                .map(ByteBuffer::array)
                .map(changes -> Chunks.withTail(staged.value(), seal(changes, write)))
                .orElse(staged.value());
        prepared = new Prepared(write, payload, staged, value, notes);
        return prepared;
    }

    private byte[] seal(byte[] text, StateSink.Write write) {
        return site.sealer()
                .seal(text, write.lineage(), write.serial(), contents.seal().keyName());
    }

    private void change(UnaryOperator<KubeObject> change, boolean sendsData) {
        Shelf shelf = site.shelf(head.kind());
        for (int attempt = 0; attempt < Shelf.ATTEMPTS; attempt++) {
            Head wanted = head.with(Metadata.claimed(change.apply(head.object()), site.spec()));
            Optional<KubeObject> saved = sendsData ? shelf.save(wanted.object()) : shelf.saveMetadata(wanted.object());
            if (saved.isPresent()) {
                head = head.with(saved.get());
                return;
            }
            Head latest = shelf.get(site.name()).map(head::with).orElseGet(() -> Head.blank(site, head.kind()));
            // Only after that read: it proves that the version just read is not a later holder's.
            lock.renew();
            boolean isDone = latest.hasSameData(wanted)
                    && (sendsData
                            || Metadata.claimed(change.apply(latest.object()), site.spec())
                                    .equals(latest.object()));
            if (latest.exists() && isDone) {
                head = latest;
                return;
            }
            boolean isAsItWas = latest.exists() && latest.hasSameData(head);
            // One that was deleted under a running apply is made again.
            boolean canBeMadeAgain = sendsData && !latest.exists();
            if (!isAsItWas && !canBeMadeAgain) {
                throw lock.lose(
                        "Something changed %s without holding its lock.".formatted(shelf.describe(site.name())));
            }
            head = latest;
        }
        throw shelf.contended(site.name());
    }
}
