package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.function.UnaryOperator;

/** A source that could not be had this time; a retry may help. */
public final class InstallException extends DiagnosticException {
    public InstallException(List<Diagnostic> diagnostics) {
        super(diagnostics);
    }

    public InstallException(String summary, String detail) {
        this(List.of(Diagnostic.error(summary, detail)));
    }

    /** Stays of this kind, so that a caller who adds the place does not make the failure final. */
    @Override
    public InstallException map(UnaryOperator<Diagnostic> change) {
        return new InstallException(diagnostics().stream().map(change).toList());
    }

    /** The innermost message, which is the one that names the cause. */
    public static String reason(Throwable failure) {
        String reason = failure.getClass().getSimpleName();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = cause.getMessage();
            if (message != null) {
                reason = cause instanceof FileSystemException
                        ? cause.getClass().getSimpleName() + ": " + message
                        : message;
            }
        }
        return reason;
    }
}
