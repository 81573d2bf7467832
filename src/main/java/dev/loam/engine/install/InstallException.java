package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.util.List;

/** A source that could not be had this time; a retry may help. */
public final class InstallException extends DiagnosticException {
    public InstallException(List<Diagnostic> diagnostics) {
        super(diagnostics);
    }
}
