package dev.loam.operator.report;

import dev.loam.api.Reasons;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.hcl.Limits;
import dev.loam.engine.install.InstallException;
import dev.loam.kube.state.StateException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Ends a run with a condition's reason. */
public final class RunFailure extends RuntimeException {
    private static final int ERRORS_SHOWN = 5;

    private final String reason;

    public RunFailure(String reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public static RunFailure of(String reason, List<Diagnostic> diagnostics) {
        return new RunFailure(reason, describe(diagnostics));
    }

    /** Runs a step whose diagnostics mean this reason. A state's own failures keep theirs. */
    public static <T> T during(String reason, Supplier<T> step) {
        try {
            return step.get();
        } catch (StateException failure) {
            throw failure;
        } catch (InstallException failure) {
            throw of(Reasons.SOURCE_FAILED, failure.diagnostics());
        } catch (DiagnosticException failure) {
            boolean passes = failure.diagnostics().stream().anyMatch(Limits::isCrowded);
            throw of(passes ? Reasons.PLAN_FAILED : reason, failure.diagnostics());
        }
    }

    public static Outcome.Failed outcome(StateException failure) {
        String reason = switch (failure) {
            case StateException.Locked _, StateException.Changed _ -> Reasons.STATE_LOCKED;
            case StateException.Unreadable _, StateException.RecoveryWaits _ -> Reasons.STATE_UNREADABLE;
            case StateException.Refused _, StateException.Owned _ -> Reasons.INVALID_CONFIGURATION;
            case StateException.Unavailable _ -> Reasons.PLAN_FAILED;
        };
        return new Outcome.Failed(
                reason,
                describe(failure.diagnostics()),
                failure instanceof StateException.Locked locked ? locked.freeIn() : Optional.empty());
    }

    public Outcome.Failed outcome() {
        return new Outcome.Failed(reason, String.valueOf(getMessage()), Optional.empty());
    }

    /** One line for each error, with its place but never its source text. */
    private static String describe(List<Diagnostic> diagnostics) {
        List<Diagnostic> errors =
                diagnostics.stream().filter(Diagnostic::isError).toList();
        List<Diagnostic> shown = errors.isEmpty() ? diagnostics : errors;
        String text =
                shown.stream().limit(ERRORS_SHOWN).map(Diagnostic::toString).collect(Collectors.joining("\n"));
        return shown.size() > ERRORS_SHOWN ? text + "\n... and " + (shown.size() - ERRORS_SHOWN) + " more" : text;
    }
}
