package dev.loam.kube.state;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.state.GroupedRecorder;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateRecorder;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** A state under its lock. Every method throws a {@link StateException} when it fails. */
public final class LockedState implements AutoCloseable {
    private final Site site;
    private final StateReader reader;
    private final StateLock lock;
    private final HeadWriter writer;

    private final String operation;
    private final List<KubeObject> listed;
    private final List<String> conflicts;
    private final List<GroupedRecorder> recorders = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    LockedState(StateReader reader, StateLock lock, StateReader.Read read, String operation) {
        this.site = reader.site();
        this.reader = reader;
        this.lock = lock;
        this.operation = operation;
        this.writer = new HeadWriter(reader, lock, read);

        this.listed = site.drawer(StateKind.SECRET).list();
        new Upkeep(reader, lock, writer).run(listed);
        KubeObject head = writer.head().object();
        boolean mayHaveCopies = site.isOwner()
                && head.isProtected()
                && !head.isBeingDeleted()
                && !head.annotation(Head.RECOVERY).isEmpty();
        boolean hasMoreRecoveries =
                mayHaveCopies && new KeptCopies(reader).retire(writer.contents().snapshot());
        this.conflicts = new Recoveries(site)
                .merge(writer, hasMoreRecoveries ? site.drawer(StateKind.SECRET).list() : listed);
    }

    /** As it was read under the lock, with all that was stored through this lock since. Makes no call. */
    public StoredState current() {
        return reader.describe(writer.head(), writer.contents());
    }

    /** Throws {@link StateException.Changed} unless the state is still this one, or {@link StateException.RecoveryWaits}. */
    public void confirm(Snapshot plannedFrom) {
        lock.confirm();
        if (!conflicts.isEmpty()) {
            throw new StateException.RecoveryWaits(String.join(" ", conflicts) + " See `loam state recovery`.");
        }
        Snapshot current = writer.contents().snapshot();
        if (!current.equals(plannedFrom)) {
            throw new StateException.Changed(
                    "The plan was made from serial %d, and %s now has other content, with serial %d."
                            .formatted(plannedFrom.serial(), site.name(), current.serial()));
        }
    }

    /**
     * Confirms, moves the state if that is due, and shuts out any former holder. Each round of a run takes a new
     * recorder, from {@link #current}. A create that a crash left unresolved is resolved when an object is recorded for it.
     */
    public StateRecorder recorder(Snapshot plannedFrom) {
        confirm(plannedFrom);
        move();
        writer.fence();
        if (recorders.isEmpty()) {
            addToHistory("found", listed);
        }
        GroupedRecorder recorder =
                new GroupedRecorder(plannedFrom, writer.contents().notes(), new RecordingSink(site, lock, writer));
        recorders.add(recorder);
        return recorder;
    }

    /**
     * Forgets unresolved creates: their names are free, they are no longer wanted, or a person has seen to them. Call it
     * before taking a recorder or after that has finished.
     */
    public void dropUnresolved(Collection<ResourceInstance> instances) {
        Set<ResourceInstance> notes = new HashSet<>(writer.contents().notes());
        if (notes.removeAll(instances)) {
            writer.replace(writer.contents().snapshot(), Set.copyOf(notes));
        }
    }

    /**
     * Moves the state to the spec's kind, if it {@link StoredState#needsMove needs that}; lineage and serial stay.
     * Refuses to put a sensitive value in a ConfigMap in the clear. Values that came from Secrets show only in a plan,
     * so check one first.
     */
    public void move() {
        if (current().needsMove()) {
            new Move(reader, lock, writer).run();
        }
    }

    /**
     * After a destroy: removes the state with its history, side documents, copies and Lease. Refuses while the state has a
     * managed object. Unresolved creates go with it, so report them first.
     */
    public void remove() {
        Snapshot snapshot = writer.contents().snapshot();
        confirm(snapshot);
        if (snapshot.state().hasManagedObjects()) {
            throw new StateException.Refused(
                    "The state is not empty",
                    "%s still has managed objects, so it is not removed.".formatted(site.name()));
        }
        boolean isTerminating = writer.head().object().isBeingDeleted() || site.isNamespaceTerminating();
        new KeptCopies(reader).retire(snapshot);
        writer.delete();
        for (StateKind kind : StateKind.values()) {
            List<KubeObject> objects = site.drawer(kind).list();
            lock.renew();
            objects.stream()
                    .filter(object -> !Part.RECOVERY.is(object)
                            && !Part.SPARE.is(object)
                            && !object.label(Chunks.OF).equals(Part.RECOVERY.label()))
                    .forEach(object -> site.shelf(kind).discard(object.name()));
        }
        if (isTerminating) {
            new KeptCopies(reader).sweepRefuge();
        }
        lock.delete();
    }

    /**
     * Adds what was stored to the history, and unlocks. Never throws. From another thread, it also ends the retries of a
     * failing write, whose results are then lost: do that only when the process must exit.
     */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        recorders.forEach(GroupedRecorder::abandon);
        try {
            if (!lock.isLost()) {
                writer.remember();
                if (writer.hasNewSerial()) {
                    addToHistory(operation, List.of());
                    // What a push or a restore has just replaced may exist nowhere else.
                    int kept = Math.max(site.spec().history(), recorders.isEmpty() ? 2 : 0);
                    Log.attempt("trim the history of " + site.name(), () -> new History(site).trim(kept));
                }
            }
        } finally {
            lock.release();
        }
    }

    HeadWriter writer() {
        return writer;
    }

    private void addToHistory(String cause, List<KubeObject> known) {
        Snapshot snapshot = writer.contents().snapshot();
        if (site.spec().history() > 0
                && !snapshot.equals(Snapshot.NONE)
                && !writer.head().object().isBeingDeleted()) {
            Log.attempt("add to the history of " + site.name(), () -> new History(site).save(snapshot, cause, known));
        }
    }
}
