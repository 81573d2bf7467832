package dev.loam.operator.run;

import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus.StateSummary;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateOwner;
import dev.loam.kube.state.StateSpec;
import dev.loam.kube.state.StateStore;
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
        Optional<Passphrases> found = StackStates.passphrases(services.client(), stack);
        found.ifPresent(passphrases -> recollection.passphrases = passphrases);
        return found;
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

    /** The state that the status names, if the spec has since turned to another. */
    Optional<StateStore> formerStore() {
        StateSummary known = report.before().state();
        if (known == null || known.name().equals(StackStates.objectName(stack))) {
            return Optional.empty();
        }
        StateSpec now = StackStates.spec(stack, Passphrases.NONE, Optional.of(owner()));
        return Optional.of(services.states()
                .open(new StateSpec(
                        now.namespace(),
                        known.workspace(),
                        known.suffix(),
                        now.kind(),
                        now.history(),
                        now.passphrases(),
                        now.owner())));
    }

    private StateOwner owner() {
        return new StateOwner(stack.name(), stack.getMetadata().getUid());
    }
}
