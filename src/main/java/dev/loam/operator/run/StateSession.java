package dev.loam.operator.run;

import dev.loam.api.Reasons;
import dev.loam.kube.Documents;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.LockedState;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateException;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StoredState;
import dev.loam.operator.report.RunFailure;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's hold on its state and on the {@link Memory} beside it. The lock is taken late, and kept until the end. */
final class StateSession implements AutoCloseable {
    private final RunContext context;
    private final Passphrases passphrases;
    private final StateStore store;
    private final Memory memory;
    private StoredState stored;
    private byte[] savedMemory;
    private @Nullable LockedState lock;
    private boolean removed;

    /** Reads the state, and refuses one that is not what the Stack had. */
    StateSession(RunContext context, Passphrases passphrases) {
        this.context = context;
        this.passphrases = passphrases;
        Stream.concat(passphrases.current().stream(), passphrases.previous().stream())
                .forEach(context.redactor::hide);
        store = context.store(passphrases);
        stored = new StateGuard(context, store, passphrases).read();
        Recollection known = context.recollection;
        byte[] cached = known.stateName.equals(StackStates.objectName(context.stack)) ? known.memory : null;
        known.memory = null;
        savedMemory = cached != null
                ? cached
                : store.documents().read(Memory.DOCUMENT).orElseGet(() -> Documents.write(Memory.blank()));
        memory = RunFailure.during(Reasons.STATE_UNREADABLE, () -> Documents.read(savedMemory, Memory.class));

        memory.secretKeys.forEach(context.redactor::hideKey);
        observe();
    }

    StoredState stored() {
        return stored;
    }

    Memory memory() {
        return memory;
    }

    StateStore store() {
        return store;
    }

    Passphrases passphrases() {
        return passphrases;
    }

    /** Empty if the state is no longer the one that was read, so that the run must start again. */
    Optional<LockedState> lock(String operation) {
        if (lock == null) {
            lock = store.lock(operation, context.cancellation::cancel);
        }
        try {
            lock.confirm(stored.snapshot());
            return Optional.of(lock).filter(held -> held.current().unresolved().equals(stored.unresolved()));
        } catch (StateException.Changed _) {
            return Optional.empty();
        }
    }

    /** Takes in what was stored under the lock. */
    void refresh() {
        stored = Objects.requireNonNull(lock).current();
        observe();
    }

    void saveMemory() {
        byte[] bytes = Documents.write(memory);
        if (!removed && !Arrays.equals(bytes, savedMemory) && store.documents().write(Memory.DOCUMENT, bytes)) {
            savedMemory = bytes;
        }
    }

    /** Another's lock means that the memory is theirs to write. The first failure is the one to report. */
    void saveMemoryAfter(RuntimeException failure) {
        try {
            if (!(failure instanceof StateException.Locked)) {
                saveMemory();
            }
        } catch (StateException second) {
            context.journal.log(second.getMessage());
        }
    }

    /** After a run that ended well, the next need not read the memory again. */
    void keepMemory() {
        context.recollection.memory = savedMemory;
        context.recollection.stateName = StackStates.objectName(context.stack);
    }

    void remove(LockedState held) {
        held.remove();
        removed = true;
    }

    @Override
    public void close() {
        if (lock != null) {
            lock.close();
        }
    }

    private void observe() {
        memory.follow(stored.snapshot());
        context.report.state(context.summary(stored.snapshot()));
    }
}
