package dev.loam.operator.run;

import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus.StateSummary;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.state.Snapshot;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateException;
import dev.loam.kube.state.StateOwner;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StoredState;
import dev.loam.operator.inputs.Upstream;
import dev.loam.operator.report.Journal;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.Redactor;
import dev.loam.operator.report.Report;
import dev.loam.operator.report.RunFailure;
import dev.loam.operator.report.StatusWriter;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** One run of one Stack: what its steps share. */
final class RunContext {
    final Services services;
    final Stack stack;
    final Recollection recollection;
    final Cancellation cancellation;
    final Redactor redactor = new Redactor();
    final SecretText secrets = new SecretText(redactor);
    final Journal journal;
    final Report report;
    final Upstream upstream;

    /** Whether the Stack has changed or left since the run began, so that its plan is no longer wanted. */
    final BooleanSupplier isSuperseded;

    final Optional<String> sandboxProblem;

    RunContext(
            Services services,
            Stack stack,
            StatusWriter status,
            Recollection recollection,
            Cancellation cancellation,
            BooleanSupplier isSuperseded,
            Optional<String> sandboxProblem) {
        this.sandboxProblem = sandboxProblem;
        this.services = services;
        this.stack = stack;
        this.recollection = recollection;
        this.cancellation = cancellation;
        this.isSuperseded = isSuperseded;
        journal = new Journal(services.client(), stack, redactor);
        report = new Report(stack, status, redactor, journal);
        upstream = new Upstream(services.client(), services.states(), stack);
    }

    /** Empty if the Secret that should hold them does not. */
    Optional<Passphrases> passphrases() {
        return StackStates.passphrases(services.client(), stack);
    }

    RunFailure noPassphrase() {
        return new RunFailure(
                Reasons.INPUT_MISSING,
                "The Secret "
                        + Objects.requireNonNull(stack.getSpec().state().encryption())
                                .secretRef()
                                .name() + ", named in spec.state.encryption, does not exist or has no key passphrase.");
    }

    /** Does the work with the state, and then stores what was learnt, however the work ended. */
    Outcome withState(Passphrases passphrases, Function<StateSession, Outcome> work) {
        try (StateSession session = new StateSession(this, passphrases)) {
            Outcome outcome;
            try {
                new DestroyKit(this, session).keepPassphrases();
                outcome = work.apply(session);
            } catch (RuntimeException failure) {
                redactor.hide(session.stored().snapshot().state());
                session.saveMemoryAfter(failure);
                throw failure;
            }
            if (!(outcome instanceof Outcome.Interrupted)) {
                session.saveMemory();
                session.keepMemory();
            }
            return outcome;
        }
    }

    StateStore store(Passphrases passphrases) {
        return services.states().open(StackStates.spec(stack, passphrases, Optional.of(owner())));
    }

    /** For what works without a passphrase, and better with one. */
    StateStore storeWithAny(Optional<Passphrases> passphrases) {
        try {
            return store(passphrases.orElse(Passphrases.NONE));
        } catch (StateException.Refused _) {
            return store(Passphrases.NONE);
        }
    }

    /** The state that the status names, if the spec has since turned to another. */
    Optional<StateStore> formerStore(Passphrases passphrases) {
        return StackStates.former(stack, report.before().state(), passphrases, Optional.of(owner()))
                .map(services.states()::open);
    }

    boolean owns(StoredState state) {
        return state.owner().filter(owner -> owner.name().equals(stack.name())).isPresent();
    }

    /** For the status. */
    StateSummary summary(Snapshot snapshot) {
        return new StateSummary(
                StackStates.objectName(stack),
                stack.getSpec().state().workspace(),
                stack.stateSuffix(),
                snapshot.lineage().isEmpty() ? null : snapshot.lineage(),
                snapshot.serial(),
                snapshot.state().countManagedObjects());
    }

    private StateOwner owner() {
        return new StateOwner(stack.name(), stack.getMetadata().getUid());
    }
}
