package dev.loam.operator.run;

import dev.loam.api.Reasons;
import dev.loam.api.StackSpec;
import dev.loam.api.StackStatus.StateSummary;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.LockedState;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateException;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StoredState;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.RunFailure;
import java.util.List;
import java.util.Optional;

/** A run of a Stack that is being deleted. */
record Deletion(RunContext context) {
    Outcome run() {
        StackSpec spec = context.stack.getSpec();
        if (!StackStates.spec(context.stack, Passphrases.NONE, Optional.empty()).hasValidName()) {
            return withoutValidName();
        }
        if (!destroys()) {
            return retain();
        }
        if (Uninstall.isUnderWay(context.services.client(), context.stack)) {
            context.journal.warning("Retained", "The Stack's CRD is being deleted, so nothing is destroyed.");
            return retain();
        }
        if (spec.suspend()) {
            throw blocked("The Stack is suspended, so it is not destroyed. Set spec.suspend to false");
        }
        List<String> dependents = context.upstream.dependents();
        if (!dependents.isEmpty()) {
            throw blocked("These Stacks depend on this one and must go first: " + String.join(", ", dependents)
                    + ". Delete them");
        }
        Optional<Passphrases> passphrases = passphrases();
        if (passphrases.isEmpty()) {
            return withoutPassphrase();
        }
        try {
            Passphrases keys = passphrases.get();
            if (neverHadItsState(keys)) {
                context.journal.warning("Retained", "The Stack never took over its state, so nothing is destroyed.");
                return retain();
            }
            Outcome outcome = context.withState(keys, this::destroy);
            return outcome instanceof Outcome.Released ? release(context.store(keys)) : outcome;
        } catch (StateException.Owned _) {
            return release(context.store(Passphrases.NONE));
        } catch (RunFailure failure) {
            return afterFailure(failure.outcome());
        }
    }

    /** Such a name holds nothing, but the one before it may. */
    private Outcome withoutValidName() {
        Optional<StateStore> former = context.formerStore(Passphrases.NONE);
        if (former.isPresent() && destroys()) {
            throw blocked("The name of the state is invalid. Correct spec.state");
        }
        former.ifPresent(StateStore::release);
        return new Outcome.Released();
    }

    private boolean destroys() {
        StackSpec spec = context.stack.getSpec();
        return spec.deletionPolicy() == StackSpec.DeletionPolicy.DESTROY
                && spec.applyPolicy() != StackSpec.ApplyPolicy.PLAN_ONLY;
    }

    private Optional<Passphrases> passphrases() {
        return context.passphrases()
                .or(() -> context.store(Passphrases.NONE).sparePassphrases().recall());
    }

    /** The Secret can be put back, except into a terminating namespace. */
    private Outcome withoutPassphrase() {
        StateSummary known = context.report.before().state();
        String problem = context.noPassphrase().getMessage() + " There is no spare, so the state cannot be read.";
        if (known != null && known.resources() > 0 && !isNamespaceTerminating()) {
            throw blocked(problem + " Put the Secret back");
        }
        context.journal.warning("Retained", problem + " Nothing is destroyed.");
        return retain();
    }

    /** As when it named another Stack's, and that one has just gone under {@code Retain}. */
    private boolean neverHadItsState(Passphrases passphrases) {
        StateSummary known = context.report.before().state();
        if (known != null && known.lineage() != null) {
            return false;
        }
        StoredState found = context.store(passphrases).peek();
        return found.exists() && !context.owns(found);
    }

    private Outcome destroy(StateSession session) {
        if (session.stored().snapshot().state().hasManagedObjects()) {
            try (Workbench bench = new Gathering(context, session).currentOrLast()) {
                Outcome outcome = rounds(session, bench);
                if (!(outcome instanceof Outcome.Settled)) {
                    return outcome;
                }
            }
        }
        // There is nothing to lock, and no Lease could be made.
        if (!session.stored().exists() && isNamespaceTerminating()) {
            return new Outcome.Released();
        }
        Optional<LockedState> lock = session.lock("destroy");
        if (lock.isEmpty()) {
            return new Outcome.Interrupted();
        }
        if (!session.stored().unresolved().isEmpty()) {
            Applying.tellUnrecorded(context, session.stored().unresolved());
        }
        context.report.checkpoint("Removing the empty state.");
        session.remove(lock.get());
        return new Outcome.Released();
    }

    private Outcome rounds(StateSession session, Workbench bench) {
        try {
            return new Rounds(context, session, bench).run().outcome();
        } catch (RunFailure failure) {
            throw bench.identityProblem()
                    .map(problem -> new RunFailure(failure.outcome().reason(), problem + "\n" + failure.getMessage()))
                    .orElse(failure);
        }
    }

    private Outcome afterFailure(Outcome.Failed failed) {
        if (context.stack.getSpec().serviceAccountName() != null
                && !context.cancellation.isCancelled()
                && isNamespaceTerminating()) {
            context.journal.warning(
                    "Retained",
                    "A terminating namespace gives no tokens, and the destroy failed, so the rest is kept. "
                            + failed.message());
            return retain();
        }
        return new Outcome.Failed(
                failed.reason(),
                failed.message() + "\nTo let the Stack go without destroying, set spec.deletionPolicy to Retain.",
                failed.retryIn());
    }

    /** The state stays. The copies of the Stack's Secrets do not, and the next Stack of this name makes its own. */
    private Outcome retain() {
        StateStore store = context.storeWithAny(passphrases());
        try {
            if (context.owns(store.peek())) {
                store.documents().delete(LastInputs.DOCUMENT);
            }
        } catch (StateException.Unreadable | StateException.Owned _) {
            context.journal.log("The state cannot be read, and is left as it is.");
        }
        return release(store);
    }

    private Outcome release(StateStore store) {
        context.formerStore(Passphrases.NONE).ifPresent(StateStore::release);
        store.release();
        context.journal.log("The Stack is deleted.");
        return new Outcome.Released();
    }

    private boolean isNamespaceTerminating() {
        return context.store(Passphrases.NONE).isNamespaceTerminating();
    }

    private static RunFailure blocked(String whatToDo) {
        return new RunFailure(Reasons.DELETION_BLOCKED, whatToDo + ", or set spec.deletionPolicy to Retain.");
    }
}
