package dev.loam.operator.run;

import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus.StateSummary;
import dev.loam.engine.config.Backend;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.KeptCopy;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StoredState;
import dev.loam.operator.report.RunFailure;
import java.util.Objects;
import java.util.Optional;

/** Keeps a Stack from starting from nothing, or from the wrong state, by accident. */
record StateGuard(RunContext context, StateStore store) {
    private static final String RESTORE = "restore";

    /** Gives the state to go on with. A read claims and encrypts a state, so one that is new to the Stack is judged first. */
    StoredState read() {
        if (isNamedInStatus()) {
            return check(store.read());
        }
        StoredState stored = check(store.peek());
        if (stored.exists()) {
            stored = store.read();
            checkLineage(stored);
        }
        return stored;
    }

    private StoredState check(StoredState found) {
        Optional<String> answer = context.stack
                .annotation(Annotations.ACCEPT_STATE)
                .filter(value -> !value.equals(context.report.before().handled().get(Annotations.ACCEPT_STATE)));
        // An answer counts only after the question, so one left in Git cannot accept a later loss.
        boolean accepted = answer.isPresent()
                && context.report
                        .before()
                        .condition(Condition.READY)
                        .filter(ready -> ready.reason().equals(Reasons.STATE_LOST))
                        .isPresent();
        StoredState stored = found;
        Optional<KeptCopy> copy = stored.exists() || context.stack.isMarkedForDeletion() || isNamedInStatus()
                ? Optional.empty()
                : store.keptCopy();
        if (copy.isPresent() && accepted && answer.orElse("").startsWith(RESTORE)) {
            store.restoreKeptCopy();
            stored = store.read();
        } else if (copy.isPresent() && accepted) {
            store.declineKeptCopy();
        }
        answer.ifPresent(value -> context.report.handled(Annotations.ACCEPT_STATE, value));
        if (copy.isPresent() && !accepted) {
            throw lost(
                    "A namespace of this name was deleted, and a copy of the state %s was kept as the Secret %s/%s. Set the annotation %s to \"%s\" to use it, or to any other new value to discard it and start from nothing."
                            .formatted(
                                    name(),
                                    copy.get().namespace(),
                                    copy.get().name(),
                                    Annotations.ACCEPT_STATE,
                                    RESTORE));
        }
        checkLineage(stored);
        Optional<String> loss = loss(stored);
        if (loss.isPresent() && !accepted) {
            throw lost(
                    "%s Restore it with loam state rollback or loam state push. To go on with what is there, set the annotation %s to a new value."
                            .formatted(loss.get(), Annotations.ACCEPT_STATE));
        }
        loss.ifPresent(text -> context.journal.warning("StateAccepted", text + " This was accepted."));
        return stored;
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

    private void checkLineage(StoredState stored) {
        String wanted = Objects.toString(context.stack.getSpec().state().lineage(), "");
        if (!wanted.isEmpty() && !wanted.equals(stored.snapshot().lineage()) && !wasDestroyed(stored)) {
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

    private Optional<String> loss(StoredState stored) {
        StateSummary known = context.report.before().state();
        Snapshot found = stored.snapshot();
        if (known == null || known.lineage() == null || wasDestroyed(stored)) {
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
    private boolean wasDestroyed(StoredState stored) {
        StateSummary known = context.report.before().state();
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
