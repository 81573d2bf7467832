package dev.loam.kube.state;

import dev.loam.engine.state.LockInfo;
import dev.loam.engine.state.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** What a person does to a state by hand. Every method throws a {@link StateException} when it fails. */
public final class StateRepair {
    private final StateStore store;
    private final StateReader reader;
    private final Site site;

    /** The version that a Stack saw last. It stalls if it finds an older one. */
    public record Seen(String lineage, long serial) {
        public static final Seen NOTHING = new Seen("", 0);
    }

    StateRepair(StateStore store, StateReader reader) {
        this.store = store;
        this.reader = reader;
        this.site = reader.site();
    }

    /** Newest first. */
    public List<HistoryEntry> history() {
        return new History(site).entries();
    }

    public Snapshot read(HistoryEntry entry) {
        return new History(site).read(entry);
    }

    /**
     * Makes this the state, under a serial beyond all that its lineage has had. What it replaces goes to the history.
     * Returns what is stored.
     *
     * @param force replace a state that is newer, of another lineage, or unreadable
     */
    public Snapshot push(Snapshot snapshot, boolean force, Seen seen, String operation) {
        site.expiry().outwait(site);
        StateLock lock = StateLock.acquire(site, operation, _ -> {});
        try {
            Head head = reader.find();
            if (head.object().isBeingDeleted()) {
                store.read();
                head = reader.find();
            }
            Exposure.check(snapshot.state(), head.kind(), site.sealer());
            Contents current = contents(head, force);
            if (!force) {
                checkSuccession(current, snapshot);
            }
            Snapshot next = nextVersion(snapshot, current.snapshot(), seen);
            if (next.equals(current.snapshot())) {
                return next;
            }
            if (site.sealer().encrypts()
                    && (current.seal().isStale() || !current.seal().isEncrypted())) {
                SideObjects beside = SideObjects.beside(site);
                beside.resealAll(beside.drawer().list());
            }
            History history = new History(site);
            history.salvage(reader, head, "before " + operation);
            new HeadWriter(reader, lock, new StateReader.Read(head, current)).replace(next, current.notes());
            Log.attempt("add to the history", () -> history.save(next, operation, List.of()));
            return next;
        } finally {
            lock.release();
        }
    }

    /** The results that wait to be merged, oldest first. */
    public List<Recovery> recoveries() {
        return findRecoveries().stream().map(Recoveries.Found::recovery).toList();
    }

    /** Merges what does not conflict, keeps the state's version of the rest, and removes the recovery objects. */
    public void settleRecoveries() {
        site.expiry().outwait(site);
        try (LockedState locked = store.lock("recovery", _ -> {})) {
            for (Recoveries.Found found : findRecoveries()) {
                new History(site).save(found.recovery().after(), "recovered", List.of());
                new Recoveries(site).merge(locked.writer(), found);
            }
            locked.writer().changeMetadata(head -> head.withAnnotation(Head.RECOVERY, ""));
        }
    }

    /**
     * Frees the lock, and says whose it was.
     *
     * @param force also one that a running Loam keeps renewing
     */
    public Optional<LockInfo> unlock(boolean force) {
        if (!force) {
            site.expiry().outwait(site);
        }
        for (int attempt = 0; attempt < Shelf.ATTEMPTS; attempt++) {
            Optional<KubeObject> lease =
                    Leases.get(site).filter(found -> Leases.holder(found).isPresent());
            if (lease.isEmpty()) {
                return Optional.empty();
            }
            if (!force
                    && site.expiry()
                            .timeLeft(lease.get())
                            .filter(Duration::isPositive)
                            .isPresent()) {
                throw Leases.refusal(site, lease.get());
            }
            if (Leases.breakLock(site, lease.get())) {
                return lease.map(Leases::info);
            }
        }
        throw site.leases().contended(Leases.name(site));
    }

    private List<Recoveries.Found> findRecoveries() {
        SideObjects place = SideObjects.beside(site);
        return new Recoveries(site).find(place, place.drawer().list());
    }

    private Contents contents(Head head, boolean force) {
        try {
            return reader.read(head).contents();
        } catch (StateException.Unreadable failure) {
            if (!force) {
                throw failure;
            }
            return Contents.NONE;
        }
    }

    private static void checkSuccession(Contents current, Snapshot pushed) {
        Snapshot stored = current.snapshot();
        boolean isSameLineage = stored.lineage().equals(pushed.lineage());
        if (!isSameLineage && !current.isEmpty()) {
            throw new StateException.Refused(
                    "The states are unrelated",
                    "The stored one has the lineage %s, and the pushed one %s. --force replaces it all the same."
                            .formatted(stored.lineage(), pushed.lineage()));
        }
        if (isSameLineage
                && pushed.serial() < stored.serial()
                && !pushed.state().equals(stored.state())) {
            throw new StateException.Refused(
                    "The stored state is newer",
                    "It has serial %d, and the pushed one %d. --force replaces it all the same."
                            .formatted(stored.serial(), pushed.serial()));
        }
    }

    private Snapshot nextVersion(Snapshot pushed, Snapshot stored, Seen seen) {
        String lineage = pushed.lineage().isEmpty() ? UUID.randomUUID().toString() : pushed.lineage();
        long highest = Stream.concat(
                        Stream.of(seen, new Seen(stored.lineage(), stored.serial())),
                        history().stream().map(entry -> new Seen(entry.lineage(), entry.serial())))
                .filter(version -> version.lineage().equals(lineage))
                .mapToLong(Seen::serial)
                .max()
                .orElse(0);
        Snapshot unchanged = pushed.withVersion(lineage, highest);
        return unchanged.equals(stored) ? stored : pushed.withVersion(lineage, Math.max(pushed.serial(), highest + 1));
    }
}
