package dev.loam.operator.run;

import dev.loam.api.Reasons;
import dev.loam.engine.state.Snapshot;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateException;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.RunFailure;
import java.util.Map;

/** A run of a Stack that is not being deleted. */
record Convergence(RunContext context) {
    Outcome run() {
        if (context.stack.getSpec().suspend()) {
            letDeletedStateGo();
            return new Outcome.Suspended();
        }
        if (context.report.isNewGeneration()) {
            if (context.report.before().state() == null) {
                // The status must name the state before it is claimed, and this spares a write for that.
                context.report.state(context.summary(Snapshot.NONE));
            }
            context.report.progressing(StateGuard.PLANNING);
        }
        return context.withState(requireReadiness(), this::converge);
    }

    private Passphrases requireReadiness() {
        try {
            Passphrases passphrases = context.passphrases().orElseThrow(context::noPassphrase);
            context.upstream.requireReady();
            return passphrases;
        } catch (RunFailure failure) {
            letDeletedStateGo();
            throw failure;
        }
    }

    /** A person who deletes the state's object must not wait for a run that does not come. */
    private void letDeletedStateGo() {
        try {
            context.storeWithAny(context.passphrases()).letGoIfDeleted();
        } catch (StateException failure) {
            context.journal.debug(String.valueOf(failure.getMessage()));
        }
    }

    private Outcome converge(StateSession session) {
        Outputs outputs = new Outputs(context, session);
        outputs.checkSecretName();
        Rounds.Result result;
        try (Workbench bench = new Gathering(context, session).current()) {
            new StateGuard(context, session.store(), session.passphrases())
                    .checkBackend(bench.run().backend(), session.stored());
            requireEncryption(bench);
            result = new Rounds(context, session, bench).run();
        }
        if (result.outcome() instanceof Outcome.Settled) {
            outputs.publish(result.outputs());
        } else if (result.outcome() instanceof Outcome.Held held && held.drift() == Outcome.Drift.REPORTED) {
            outputs.publish(Map.of());
        }
        return result.outcome();
    }

    /** Loam does not read the configuration's own encryption block, and must not store in the clear what it protects. */
    private void requireEncryption(Workbench bench) {
        bench.run()
                .encryption()
                .filter(_ -> context.stack.getSpec().state().encryption() == null)
                .ifPresent(block -> {
                    throw new RunFailure(
                            Reasons.INVALID_CONFIGURATION,
                            block
                                    + ": The configuration asks for state encryption. Set spec.state.encryption, which takes the place of that block, or remove the block.");
                });
    }
}
