package dev.loam.engine.eval;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.util.List;

/** A value that decides what to plan is unknown. That is an error, unless the plan may put parts off to a later round. */
public final class NotKnownYet extends DiagnosticException {
    public NotKnownYet(Diagnostic diagnostic) {
        super(List.of(diagnostic));
    }
}
