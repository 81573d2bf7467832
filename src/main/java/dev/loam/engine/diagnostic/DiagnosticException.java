package dev.loam.engine.diagnostic;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Ends a step whose errors are the user's to mend. It has no stack trace, so it is cheap to throw. */
public class DiagnosticException extends RuntimeException {
    private final List<Diagnostic> diagnostics;

    public DiagnosticException(List<Diagnostic> diagnostics) {
        super(null, null, false, false);
        this.diagnostics = List.copyOf(diagnostics);
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    public DiagnosticException map(UnaryOperator<Diagnostic> change) {
        return new DiagnosticException(diagnostics().stream().map(change).toList());
    }

    @Override
    public String getMessage() {
        return diagnostics().stream().map(Diagnostic::toString).collect(Collectors.joining("\n"));
    }
}
