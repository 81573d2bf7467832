package dev.loam.engine.eval;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Limits;
import dev.loam.engine.value.Memory;
import dev.loam.engine.value.ValueException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns whatever ends a step into diagnostics, so that the rest of a walk goes on.
 *
 * @param unknowns where a {@link NotKnownYet} goes
 */
public record Guard(Diagnostics errors, Diagnostics unknowns) {
    public Guard(Diagnostics errors) {
        this(errors, errors);
    }

    /** Says whether the step succeeded. The address is asked for only on a failure; empty text is none. */
    public boolean attempt(Supplier<String> address, Runnable step) {
        try {
            step.run();
            return true;
        } catch (NotKnownYet unknown) {
            report(unknowns, unknown.diagnostics(), address.get());
        } catch (DiagnosticException failure) {
            report(errors, failure.diagnostics(), address.get());
        } catch (Cancellation.CancelledException cancelled) {
            errors.add(cancelled.diagnostic());
        } catch (Memory.ExhaustedException exhausted) {
            // Every later step fails alike, and one message is enough.
            if (exhausted.isFirst() || !errors.hasErrors()) {
                errors.add(Limits.outOfMemory(exhausted));
            }
        } catch (ValueException misfit) {
            report(errors, List.of(Diagnostic.error("Invalid value", misfit.describe() + ".")), address.get());
        } catch (RuntimeException | StackOverflowError bug) {
            // The message could quote a hidden value, so only the kind and the place are told.
            String place = Stream.of(bug.getStackTrace())
                    .filter(frame -> frame.getClassName().startsWith("dev.loam."))
                    .limit(3)
                    .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                    .collect(Collectors.joining(", "));
            report(
                    errors,
                    List.of(Diagnostic.error(
                            "Internal error",
                            "This is a fault in Loam; please report it: %s at %s."
                                    .formatted(bug.getClass().getSimpleName(), place))),
                    address.get());
        }
        return false;
    }

    /** Runs a step whose errors are only warnings. Says whether it had none. */
    public static boolean leniently(Diagnostics warnings, Runnable step) {
        try {
            step.run();
            return true;
        } catch (DiagnosticException failure) {
            warnings.addAll(failure.map(Diagnostic::asWarning).diagnostics());
            return false;
        }
    }

    private static void report(Diagnostics sink, List<Diagnostic> diagnostics, String address) {
        diagnostics.forEach(diagnostic ->
                sink.add(address.isEmpty() || !diagnostic.isError() ? diagnostic : diagnostic.about(address)));
    }
}
