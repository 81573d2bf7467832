package dev.loam.operator.run;

import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.api.StackStatus.StateSummary;
import dev.loam.engine.config.Backend;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.KeptCopy;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateException;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StoredState;
import dev.loam.operator.report.RunFailure;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a Stack from starting from nothing, or from the wrong state, by accident. */
record StateGuard(RunContext context, StateStore store, Passphrases passphrases) {
    static final String PLANNING = "Planning.";

    private static final String RESTORE = "restore";

    /** Gives the state to go on with. */
    StoredState read() {
        Optional<String> answer = answer();
        StateSummary known = context.report.before().state();
        if (known == null || known.lineage() == null || !isNamedInStatus()) {
            return takeOver(answer);
        }
        StoredState stored = store.read();
        judge(stored, known, answer);
        return stored;
    }

    /** A read claims and encrypts a state, so one that is new to the Stack is judged first. */
    private StoredState takeOver(Optional<String> answer) {
        StoredState found = store.peek();
        Optional<KeptCopy> copy =
                context.stack.isMarkedForDeletion() ? Optional.empty() : store.keptCopy(found.snapshot());
        if (copy.isPresent() && answer.isEmpty()) {
            throw askAbout(copy.get(), found);
        }
        if (copy.isPresent()
                && answer.orElseThrow().strip().toLowerCase(Locale.ROOT).startsWith(RESTORE)) {
            checkLineage(copy.get());
            turnHere(Snapshot.NONE);
            store.restoreKeptCopy();
        } else {
            StateSummary known = lastSeen();
            judge(found, known, answer);
            copy.ifPresent(store::declineKeptCopy);
            turnHere(known == null || known.lineage() == null ? Snapshot.NONE : found.snapshot());
            if (!found.exists()) {
                return found;
            }
        }
        StoredState stored = store.read();
        checkLineage(stored);
        return stored;
    }

    /** The status is the only record of where the Stack has put finalizers, so it names a state before any is put there. */
    private void turnHere(Snapshot seen) {
        if (!isNamedInStatus()) {
            context.formerStore(passphrases).ifPresent(StateStore::release);
            context.report.state(context.summary(seen));
            context.report.checkpoint(PLANNING);
        }
    }

    /** The status lacks the lineage if the first apply was cut off, and then the former state itself tells. */
    private @Nullable StateSummary lastSeen() {
        StateSummary known = context.report.before().state();
        if (known == null || known.lineage() != null) {
            return known;
        }
        try {
            return context.formerStore(passphrases)
                    .map(StateStore::peek)
                    .filter(former -> former.exists() && context.owns(former))
                    .map(StoredState::snapshot)
                    .map(former -> new StateSummary(
                            known.name(),
                            known.workspace(),
                            known.suffix(),
                            former.lineage(),
                            former.serial(),
                            former.state().countManagedObjects()))
                    .orElse(known);
        } catch (StateException.Owned | StateException.Unreadable _) {
            return known;
        }
    }

    /** An answer counts only after the question, so one left in Git cannot accept a later loss. */
    private Optional<String> answer() {
        StackStatus before = context.report.before();
        Optional<String> answer = context.stack
                .annotation(Annotations.ACCEPT_STATE)
                .filter(value -> !value.equals(before.handled().get(Annotations.ACCEPT_STATE)));
        answer.ifPresent(value -> context.report.handled(Annotations.ACCEPT_STATE, value));
        return answer.filter(_ -> before.condition(Condition.READY)
                .filter(ready -> ready.reason().equals(Reasons.STATE_LOST))
                .isPresent());
    }

    private RunFailure askAbout(KeptCopy copy, StoredState found) {
        Snapshot snapshot = found.snapshot();
        return lost(
                "The state %s %s. When its last Stack let go of it, at %s, a copy of the state with lineage %s and serial %d was kept as the Secret %s/%s. Set the annotation %s to a new value: \"%s\", or one that starts so, to use the copy, or any other to move it to the history and %s."
                        .formatted(
                                name(),
                                found.exists()
                                        ? "has lineage %s and serial %d"
                                                .formatted(snapshot.lineage(), snapshot.serial())
                                        : "does not exist",
                                copy.keptAt().truncatedTo(ChronoUnit.SECONDS),
                                copy.lineage().isEmpty() ? "unknown" : copy.lineage(),
                                copy.serial(),
                                copy.namespace(),
                                copy.name(),
                                Annotations.ACCEPT_STATE,
                                RESTORE,
                                found.exists() ? "go on with what is there" : "start from nothing"));
    }

    private void judge(StoredState stored, @Nullable StateSummary known, Optional<String> answer) {
        checkLineage(stored);
        Optional<String> loss = loss(stored, known);
        if (loss.isPresent() && answer.isEmpty()) {
            throw lost(
                    "%s Restore it with loam state rollback or loam state push. To go on with what is there, set the annotation %s to a new value."
                            .formatted(loss.get(), Annotations.ACCEPT_STATE));
        }
        loss.ifPresent(text -> context.journal.warning("StateAccepted", text + " This was accepted."));
    }

    /** The resources of a configuration that has its own backend probably exist already. */
    void checkBackend(Optional<Backend> backend, StoredState stored) {
        if (backend.isPresent()
                && !stored.exists()
                && !context.stack.getSpec().state().ignoreBackend()
                && !isThisState(backend.get())) {
            throw lost(
                    "%s: The configuration keeps its state in a %s backend, and there is no state %s here. Bring it over with loam state push, or set spec.state.ignoreBackend to start from nothing."
                            .formatted(
                                    backend.get().range(),
                                    Text.quote(backend.get().type()),
                                    name()));
        }
    }

    private boolean isThisState(Backend backend) {
        return backend.type().equals("kubernetes")
                && Value.of(context.stack.stateSuffix())
                        .equals(backend.arguments().get("secret_suffix"))
                && Value.of(context.stack.namespace())
                        .equals(backend.arguments().getOrDefault("namespace", Value.of("default")));
    }

    private void checkLineage(KeptCopy copy) {
        String wanted = Objects.toString(context.stack.getSpec().state().lineage(), "");
        if (!wanted.isEmpty() && !wanted.equals(copy.lineage())) {
            throw lost(
                    "spec.state.lineage is %s, but the copy has the lineage %s, so it was not restored. Correct spec.state.lineage, or discard the copy."
                            .formatted(wanted, copy.lineage()));
        }
    }

    private void checkLineage(StoredState stored) {
        String wanted = Objects.toString(context.stack.getSpec().state().lineage(), "");
        if (!wanted.isEmpty()
                && !wanted.equals(stored.snapshot().lineage())
                && !wasDestroyed(stored, context.report.before().state())) {
            throw lost(
                    "spec.state.lineage is %s, but the state %s %s. Restore it with loam state push, or correct spec.state.lineage."
                            .formatted(
                                    wanted,
                                    name(),
                                    stored.exists()
                                            ? "has the lineage "
                                                    + stored.snapshot().lineage()
                                            : "does not exist"));
        }
    }

    private Optional<String> loss(StoredState stored, @Nullable StateSummary known) {
        Snapshot found = stored.snapshot();
        if (known == null || known.lineage() == null || wasDestroyed(stored, known)) {
            return Optional.empty();
        }
        String had = "The Stack last saw %s with lineage %s, serial %d and %d resources."
                .formatted(known.name(), known.lineage(), known.serial(), known.resources());
        if (!stored.exists()) {
            return Optional.of("The state %s does not exist. %s".formatted(name(), had));
        }
        if (!found.lineage().equals(known.lineage())) {
            return Optional.of("The state %s has another lineage, %s. %s".formatted(name(), found.lineage(), had));
        }
        return found.serial() < known.serial()
                ? Optional.of("The state %s has gone back to serial %d. %s".formatted(name(), found.serial(), had))
                : Optional.empty();
    }

    /** A deletion reports an empty state before it removes it. */
    private boolean wasDestroyed(StoredState stored, @Nullable StateSummary known) {
        return context.stack.isMarkedForDeletion() && !stored.exists() && (known == null || known.resources() == 0);
    }

    private boolean isNamedInStatus() {
        StateSummary known = context.report.before().state();
        return known != null && known.name().equals(name());
    }

    private String name() {
        return StackStates.objectName(context.stack);
    }

    private static RunFailure lost(String message) {
        return new RunFailure(Reasons.STATE_LOST, message);
    }
}
