package dev.loam.kube.state;

import dev.loam.engine.state.Snapshot;
import java.util.Optional;
import java.util.function.Consumer;

/** One state in a cluster. Every method throws a {@link StateException} when it fails. */
public final class StateStore {
    private final Site site;
    private final StateReader reader;
    private final StateStores.Owners owners;
    private volatile Optional<StateLock> lastLock = Optional.empty();

    StateStore(StateReader reader, StateStores.Owners owners) {
        this.site = reader.site();
        this.reader = reader;
        this.owners = owners;
    }

    /** Reads without the lock and changes nothing: one API call if the state exists and is as it was last time. */
    public StoredState peek() {
        StateReader.Read read = reader.read(checkOwner(reader.find()));
        return reader.describe(read.head(), read.contents());
    }

    /**
     * The read for planning: {@link #peek}, and in the rare case that upkeep is due and the lock is free, that upkeep.
     * It claims and protects the state for its owner, encrypts with the current passphrase, and merges recovered
     * results. If a person has deleted the object, it saves the snapshot to the history and lets the object go, so
     * call it when the object gets a deletion timestamp.
     */
    public StoredState read() {
        Head head = find();
        if (site.isOwner() && head.exists() && reader.cache().get(site, head).isEmpty()) {
            freeLockIfAbandoned();
        }
        StateReader.Read read = reader.read(head);
        StoredState stored = reader.describe(read.head(), read.contents());
        if (!site.isOwner() || !Upkeep.isDue(site, read, stored)) {
            return stored;
        }
        try (LockedState locked = lock("upkeep", _ -> {})) {
            return locked.current();
        } catch (StateException.Locked _) {
            return stored;
        } catch (StateException.Unavailable failure) {
            if (!failure.namespaceClosed()) {
                throw failure;
            }
            return stored;
        }
    }

    /**
     * Takes the lock at once, renews it until it is closed, and does the upkeep of {@link #read}.
     *
     * @param operation what others are told that the holder is doing, such as {@code apply}
     * @param onLost is given a sentence, once, if another takes the lock
     */
    public LockedState lock(String operation, Consumer<String> onLost) {
        StateLock lock = StateLock.acquire(site, operation, onLost);
        lastLock = Optional.of(lock);
        try {
            Head head = find();
            if (Metadata.owner(head.object()).isEmpty()) {
                lock.owner().ifPresent(this::checkOwner);
            }
            lock.claim();
            return new LockedState(reader, lock, reader.read(head), operation);
        } catch (RuntimeException failure) {
            lock.release();
            throw failure;
        }
    }

    /** While a lock taken through this store is open and lost, they refuse changes: they are the new holder's. */
    public SideDocuments documents() {
        return new SideDocuments(
                site, () -> lastLock.filter(lock -> !lock.isReleased()).ifPresent(StateLock::confirm));
    }

    public SparePassphrases sparePassphrases() {
        return new SparePassphrases(site);
    }

    /** Returns at once, and follows a lock that another Loam holds until it is released or has expired. */
    public void freeLockIfAbandoned() {
        site.expiry().freeIfAbandoned(site);
    }

    /** That part of {@link #read}, for a run that ends before it. Needs no passphrase. */
    public void letGoIfDeleted() {
        find();
    }

    /** What a person does to a state by hand. */
    public StateRepair repair() {
        return new StateRepair(this, reader);
    }

    /** Whether the namespace is being deleted. It needs no right to read namespaces. */
    public boolean isNamespaceTerminating() {
        return site.isNamespaceTerminating();
    }

    /**
     * Gives up the state: call it before the Stack's finalizer goes, and when a Stack turns to another state. Takes the
     * finalizers and the owner off all its objects, and leaves them. First keeps a copy in the operator's namespace,
     * unless the state is empty. Needs no passphrase, may be repeated, leaves alone a state that another Stack owns, and
     * throws {@link StateException.Locked} while a run of Loam holds the lock.
     */
    public void release() {
        new Release(reader).run();
    }

    /** The copy that {@link #release} kept, unless what is found now is that version or a later one. */
    public Optional<KeptCopy> keptCopy(Snapshot found) {
        return new KeptCopies(reader).beyond(found);
    }

    /** Makes the kept copy the state, and then removes the copy. What it replaces goes to the history. */
    public void restoreKeptCopy() {
        try (LockedState locked = lock("restore", _ -> {})) {
            new KeptCopies(reader).restore(locked.writer());
        }
    }

    /** Removes it for good. A copy of another lineage stays. */
    public void declineKeptCopy(KeptCopy copy) {
        new KeptCopies(reader).decline(copy);
    }

    /** The finalizer is there for a namespace's deletion. It does not stand in the way of a person's. */
    private Head find() {
        Head head = checkOwner(reader.find());
        if (!head.object().isBeingDeleted() || !head.object().isProtected() || site.isNamespaceTerminating()) {
            return head;
        }
        new History(site).salvage(reader, head, "deleted");
        site.shelf(head.kind()).saveMetadata(head.object().withProtection(false));
        return checkOwner(reader.find());
    }

    private Head checkOwner(Head head) {
        Metadata.owner(head.object()).ifPresent(this::checkOwner);
        return head;
    }

    private void checkOwner(StateOwner found) {
        boolean isAnother = site.spec()
                .owner()
                .filter(own -> !own.name().equals(found.name()))
                .isPresent();
        if (isAnother && owners.stillUses(site.spec().namespace(), found, site.name())) {
            throw new StateException.Owned(site.name(), found);
        }
    }
}
