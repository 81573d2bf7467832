package dev.loam.operator.run;

import dev.loam.api.Durations;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.kube.ApiFailures;
import dev.loam.kube.state.StateException;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.Repeater;
import dev.loam.operator.report.RunFailure;
import dev.loam.operator.report.StatusWriter;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Runs one Stack within its time limit, and reports how that ended, whatever happened. */
public final class Runner {
    private static final Duration STATUS_RETRY = Duration.ofSeconds(5);

    private final Services services;
    private final Optional<String> sandboxProblem;
    private final BooleanSupplier isStopping;

    /** @param sandboxProblem why no child may be started, if none may */
    public Runner(Services services, Optional<String> sandboxProblem, BooleanSupplier isStopping) {
        this.services = services;
        this.sandboxProblem = sandboxProblem;
        this.isStopping = isStopping;
    }

    /**
     * @param signature what the run starts from, for the status
     * @param isSuperseded whether the Stack has changed since
     */
    public Outcome run(
            Stack stack,
            String signature,
            StatusWriter status,
            Recollection recollection,
            Cancellation cancellation,
            BooleanSupplier isSuperseded) {
        long start = System.nanoTime();
        RunContext context =
                new RunContext(services, stack, status, recollection, cancellation, isSuperseded, sandboxProblem);
        String timeout = stack.getSpec().timeout();
        Outcome outcome;
        try (var _ = new Repeater(
                Durations.parse(timeout),
                () -> cancellation.cancel("It took longer than spec.timeout, " + timeout + "."))) {
            outcome = attempt(context);
        }
        if (outcome instanceof Outcome.Failed failed) {
            outcome = isStopping.getAsBoolean() && !context.report.hasBegunApplying()
                    ? new Outcome.Interrupted()
                    : explained(failed, cancellation);
        }
        try {
            // A run that the operator's stop cut short has not dealt with its inputs.
            context.report.finish(
                    outcome, isStopping.getAsBoolean() && outcome instanceof Outcome.Failed ? "" : signature);
        } catch (KubernetesClientException failure) {
            context.journal.log("The status could not be written: " + failure.getMessage());
            outcome = new Outcome.Failed(
                    Reasons.PLAN_FAILED, "The status could not be written.", Optional.of(STATUS_RETRY));
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        services.metrics().ran(outcome, took);
        context.journal.debug("The run took " + took.toMillis() + " ms.");
        return outcome;
    }

    private static Outcome attempt(RunContext context) {
        try {
            return context.stack.isMarkedForDeletion() ? new Deletion(context).run() : new Convergence(context).run();
        } catch (RunFailure failure) {
            return failure.outcome();
        } catch (StateException failure) {
            return RunFailure.outcome(failure);
        } catch (Cancellation.CancelledException stopped) {
            return failed(context, stopped.diagnostic().toString());
        } catch (KubernetesClientException failure) {
            return failed(context, "A call to the API server failed: " + ApiFailures.reason(failure));
        } catch (DiagnosticException failure) {
            return failed(context, String.valueOf(failure.getMessage()));
        } catch (RuntimeException | Error fault) {
            // The SDK would never call for this Stack again after an Error.
            context.journal.fault(fault);
            return failed(
                    context,
                    "Loam met an error of its own, " + fault.getClass().getSimpleName()
                            + ". The operator's log has the details.");
        }
    }

    /** A step that was cut short reports only its own end. */
    private static Outcome explained(Outcome.Failed failed, Cancellation cancellation) {
        try {
            cancellation.check();
            return failed;
        } catch (Cancellation.CancelledException stopped) {
            String why = stopped.diagnostic().toString();
            return failed.message().contains(why)
                    ? failed
                    : new Outcome.Failed(failed.reason(), why + "\n" + failed.message(), failed.retryIn());
        }
    }

    private static Outcome failed(RunContext context, String message) {
        return new RunFailure(context.report.hasBegunApplying() ? Reasons.APPLY_FAILED : Reasons.PLAN_FAILED, message)
                .outcome();
    }
}
